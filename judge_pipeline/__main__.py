"""`python -m judge_pipeline` is the `judge-pipeline` command."""

from judge_pipeline.cli import main

main()
