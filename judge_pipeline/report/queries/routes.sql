-- Where the selected judge would send each labelled holdout draft, as a share of its runs.
WITH rubric AS (
    SELECT round, candidate, criterion, criteria.kind = 'rule' AS is_rule,
        "use" = 'automate' AS decides, json_extract_string(passing, '$[*]') AS passing
    FROM criterion_decisions
    JOIN latest_round USING (round)
    JOIN selection USING (round, candidate)
    JOIN criteria USING (round, criterion)
    WHERE selected
), gold AS (
    SELECT row_id, criterion, sum(share * list_contains(passing, label)::INTEGER) AS passes
    FROM gold_labels SEMI JOIN drafts USING (round, row_id) JOIN rubric USING (round, criterion)
    GROUP BY ALL
), cells AS (
    SELECT row_id, run_index, drafts.weight, decides, list_contains(passing, label) AS passed,
        CASE WHEN NOT decides THEN 1 WHEN is_rule THEN passed::INTEGER ELSE gold.passes END AS good
    FROM judgments
    JOIN rubric USING (round, candidate, criterion)
    JOIN drafts USING (round, row_id)
    LEFT JOIN gold USING (row_id, criterion)
    WHERE split = 'holdout'
), runs AS (
    SELECT row_id, weight, product(good) AS good,
        bool_or(decides AND passed IS FALSE) AS sent_back,
        bool_and(NOT decides OR passed IS TRUE) AS let_through,
        bool_and(decides) AS alone
    FROM cells
    GROUP BY row_id, weight, run_index
    HAVING count(good) = count(*)
)
SELECT row_id, text, "group", runs.weight, count(*) AS runs,
    avg((sent_back OR (let_through AND alone))::INTEGER) AS saved,
    avg(let_through::INTEGER * (1 - good)) AS bad_passed,
    avg(sent_back::INTEGER * good) AS good_returned
FROM runs JOIN (FROM drafts SEMI JOIN latest_round USING (round)) USING (row_id)
GROUP BY ALL
ORDER BY row_id
