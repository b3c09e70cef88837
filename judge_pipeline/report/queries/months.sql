-- What was spent in the last 12 months that had calls. One unknown cost makes its sum unknown.
SELECT month, if(purpose = 'scoring', 'Scoring new drafts', 'Testing judges') AS purpose,
    sum(calls) AS calls, if(count(cost) = count(*), sum(cost), NULL) AS cost
FROM spend
GROUP BY 1, 2
QUALIFY dense_rank() OVER (ORDER BY month DESC) <= 12
ORDER BY 1 DESC, 2
