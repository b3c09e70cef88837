-- The corrected pass rates of the last 13 audited weeks.
SELECT * FROM pass_rates QUALIFY dense_rank() OVER (ORDER BY week DESC) <= 13
ORDER BY week DESC, criterion
