-- At most 500 disagreements, shared evenly among candidates and criteria, the leader's first.
SELECT candidate, criterion, row_id, format, gold_label, label, kind, runs, of_runs,
    left(text, 400) || if(length(text) > 400, '…', '') AS text,
    left(rationale, 400) || if(length(rationale) > 400, '…', '') AS rationale,
    count(*) OVER () AS total
FROM disagreements LEFT JOIN selection USING (round, candidate)
ORDER BY
    row_number() OVER (PARTITION BY candidate, criterion ORDER BY runs DESC, row_id, label)
        / if(selected OR nearest_miss, 4, 1),
    candidate, criterion
LIMIT 500
