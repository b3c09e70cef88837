# `dagster dev` in a checkout shows the example study, and materialises it into warehouse/.
# Set JUDGE_PIPELINE_STUDY to a study's folder to load that one instead.
load_from:
  - python_module: judge_pipeline.orchestration.definitions
