-- The newest results of the last four prompts, whichever round scored them.
WITH newest AS (
    SELECT * REPLACE (min(first_scored_at) OVER (PARTITION BY prompt_version) AS first_scored_at),
        prompt_version IN (SELECT prompt_version FROM studies JOIN latest_round USING (round))
            AS is_latest,
        count(DISTINCT prompt_version) OVER () AS total
    FROM prompt_results
    QUALIFY row_number() OVER (
        PARTITION BY prompt_version, candidate, criterion ORDER BY round DESC
    ) = 1
)
SELECT * FROM newest
QUALIFY dense_rank() OVER (ORDER BY is_latest DESC, first_scored_at DESC, prompt_version) <= 4
ORDER BY is_latest DESC, first_scored_at DESC, prompt_version, candidate, criterion
