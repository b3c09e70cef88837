# The Dagster instance that all machines share. See docs/cluster.md.
storage:
  postgres:
    postgres_url:
      env: JUDGE_PIPELINE_POSTGRES_URL  # postgresql+psycopg2://USER:PASSWORD@HOST/DATABASE

# Capturing a step's stdout starts extra processes, and leaves files where the UI cannot see them.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

telemetry:
  enabled: false
nux:
  enabled: false
