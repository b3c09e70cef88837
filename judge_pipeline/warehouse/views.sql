CREATE VIEW latest_round AS
SELECT * FROM rounds WHERE published_at IS NOT NULL ORDER BY round DESC LIMIT 1;

CREATE VIEW scorecard AS
WITH rates AS (
    SELECT round, candidate, criterion,
        max(estimate) FILTER (slice = 'weighted' AND metric = 'false_pass') AS false_pass,
        max(estimate) FILTER (slice = 'weighted' AND metric = 'false_fail') AS false_fail,
        max(estimate) FILTER (slice = 'all' AND metric = 'self_agreement') AS self_agreement
    FROM agreement
    GROUP BY round, candidate, criterion
)
SELECT round, candidate, criterion, selection.selected, floors.floor, floors.estimate,
    floors.bound, floors.upper_bound, floors.n, floors.state, floors.kappa,
    rates.false_pass, rates.false_fail, rates.self_agreement,
    human_benchmark.judge_rater, human_benchmark.rater_rater,
    criterion_decisions."use", criterion_decisions.caveat, criterion_decisions.next_step,
    costs.monthly_cost
FROM floors
JOIN latest_round USING (round)
JOIN criteria USING (round, criterion)
LEFT JOIN selection USING (round, candidate)
LEFT JOIN costs USING (round, candidate)
LEFT JOIN rates USING (round, candidate, criterion)
LEFT JOIN human_benchmark USING (round, candidate, criterion)
LEFT JOIN criterion_decisions USING (round, candidate, criterion)
ORDER BY selection.selected DESC, selection.nearest_miss DESC, candidate, criteria.position;

CREATE VIEW trend AS
WITH exact AS (SELECT * FROM agreement WHERE metric = 'exact')
SELECT round, candidate, criterion, candidates.model, studies.prompt_version, selection.selected,
    criteria.floor, holdout.estimate, holdout.low, holdout.high, holdout.n,
    fresh.estimate AS fresh, changes.change, changes.verdict
FROM (SELECT * FROM exact WHERE slice = 'weighted') AS holdout
JOIN studies USING (round)
JOIN criteria USING (round, criterion)
JOIN candidates USING (round, candidate)
LEFT JOIN selection USING (round, candidate)
LEFT JOIN (SELECT * FROM exact WHERE slice = 'fresh') AS fresh USING (round, candidate, criterion)
LEFT JOIN (SELECT * FROM regressions WHERE split = 'holdout') AS changes
    USING (round, candidate, criterion)
ORDER BY round, candidate, criteria.position;

CREATE VIEW disagreements AS
WITH rubric AS (
    SELECT round, criterion, json_extract_string(passing, '$[*]') AS passing
    FROM criteria JOIN latest_round USING (round)
), gold AS (
    SELECT round, row_id, criterion, list(label) AS labels, min(status) AS status,
        avg(list_contains(passing, label)::INTEGER) AS passes
    FROM gold_labels JOIN rubric USING (round, criterion) SEMI JOIN drafts USING (round, row_id)
    GROUP BY round, row_id, criterion
), given AS (
    SELECT round, candidate, row_id, criterion, label, count(*) AS runs,
        arg_min(rationale, run_index) AS rationale
    FROM judgments
    JOIN latest_round USING (round)
    ANTI JOIN gold_labels USING (round, row_id, criterion, label)
    GROUP BY round, candidate, row_id, criterion, label
), asked AS (
    SELECT round, candidate, row_id, count(DISTINCT run_index) AS of_runs
    FROM judgments JOIN latest_round USING (round)
    GROUP BY round, candidate, row_id
)
SELECT round, candidate, criterion, row_id, drafts.split, drafts.text, drafts.format, drafts.source,
    array_to_string(list_sort(gold.labels), ' or ') AS gold_label, gold.status, given.label,
    CASE
        WHEN given.label IS NULL THEN 'invalid'
        WHEN list_contains(rubric.passing, given.label) AND gold.passes = 0 THEN 'false_pass'
        WHEN NOT list_contains(rubric.passing, given.label) AND gold.passes = 1 THEN 'false_fail'
        ELSE 'other_label'
    END AS kind,
    given.runs, asked.of_runs, given.rationale
FROM given
JOIN gold USING (round, row_id, criterion)
JOIN rubric USING (round, criterion)
JOIN asked USING (round, candidate, row_id)
JOIN drafts USING (round, row_id);
