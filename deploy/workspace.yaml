# The study that JUDGE_PIPELINE_STUDY names, with its steps sent to Celery workers.
load_from:
  - python_module: judge_pipeline.orchestration.cluster
