"""The pipeline as Dagster assets, jobs, schedules and sensors. Nothing else imports Dagster."""
