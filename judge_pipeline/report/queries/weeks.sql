-- Where the judge in use sent drafts, in its last 13 weeks of scoring.
SELECT week, count(*) AS drafts, count(*) FILTER (route = 'on') AS sent_on,
    count(*) FILTER (route = 'back') AS sent_back, count(*) FILTER (route = 'editor') AS to_editor
FROM (SELECT DISTINCT week, hash(key), route FROM scores WHERE in_use)
GROUP BY week
ORDER BY week DESC
LIMIT 13
