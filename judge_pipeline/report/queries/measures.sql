-- The unweighted measures on the holdout, one row per candidate and criterion.
SELECT * FROM (
    SELECT candidate, criterion, metric, estimate
    FROM agreement JOIN latest_round USING (round)
    WHERE slice = 'all'
)
PIVOT (max(estimate) FOR metric IN ('exact', 'baseline', 'within_one', 'mean_offset', 'invalid'))
ORDER BY candidate, criterion
