-- The date that counts as this morning: the last one, or the last that has come if a run for one of those was the latest.
CREATE OR REPLACE VIEW newest_date AS
WITH dates AS (
    SELECT dt, started_at, dt > make_timestamp(epoch_us(now()))::DATE + 1 AS is_future FROM runs
)
SELECT max(dt) AS dt FROM dates WHERE NOT is_future OR (SELECT arg_max(is_future, started_at) FROM dates);

-- Every row of `targets` up to that date, with `profile_age_days`, `share_lost` (weak or dropped weight), `needs_profile`, and `loss`: the expected loss, or 1 for a profile of no use.
CREATE OR REPLACE VIEW target_history AS
SELECT * REPLACE (coalesce(held, status = 'failed') AS held),
       (weight_weak + weight_dropped) / nullif(weight_total, 0) AS share_lost, dt - profile_date AS profile_age_days,
       CASE WHEN verdict = 'thin' OR (verdict IS NOT NULL AND status = 'failed') THEN 1 ELSE expected_loss END AS loss,
       CASE WHEN verdict IS NOT NULL THEN verdict NOT IN ('fresh', 'repaired') OR status = 'failed' END AS needs_profile
FROM targets
WHERE dt <= (FROM newest_date);

-- The same for the newest date alone. The questions about this morning rest on it.
CREATE OR REPLACE VIEW latest_targets AS
SELECT * FROM target_history WHERE dt = (FROM newest_date);

-- Every row of `target_history`, with the date on which a later row or `--prune` replaced it.
CREATE OR REPLACE VIEW target_spans AS
WITH prunes AS (
    SELECT dt, unnest(pruned) AS target FROM runs WHERE dt <= (FROM newest_date)
)
SELECT t.*, least(lead(t.dt) OVER (PARTITION BY t.target ORDER BY t.dt), p.dt) AS replaced_on
FROM target_history t ASOF LEFT JOIN prunes p ON t.target = p.target AND t.dt < p.dt;

-- Which targets have no row this morning, though nobody pruned them, and since when?
CREATE OR REPLACE VIEW missing_targets AS
SELECT target, dt AS last_seen, service_weight, (SELECT min(dt) FROM runs WHERE dt > t.dt) AS since, labels
FROM target_spans t
WHERE replaced_on IS NULL AND dt < (FROM newest_date)
ORDER BY service_weight DESC, target;

-- Which targets failed, were held or lost an input, on which file, and why?
CREATE OR REPLACE VIEW failures AS
SELECT dt, target, code, input, line, message, kept_last_good, status, held, labels
FROM latest_targets JOIN diagnostics USING (dt, target)
WHERE severity = 'error'
ORDER BY service_weight DESC, target;

-- Which targets are `failed`, `held`, `missing` or `incomplete` (an input was left out), and since when?
CREATE OR REPLACE VIEW needs_attention AS
WITH good AS (
    SELECT target, max(dt) FILTER (NOT held) AS last_good FROM target_history GROUP BY target
), streaks AS (
    SELECT target, min(dt) AS since
    FROM target_history JOIN good USING (target)
    WHERE last_good IS NULL OR dt > last_good
    GROUP BY target
), trouble AS (
    SELECT target, CASE WHEN status = 'failed' THEN 'failed' WHEN held THEN 'held' ELSE 'incomplete' END AS state,
           since, held_reason, service_weight, labels
    FROM latest_targets SEMI JOIN failures USING (target) LEFT JOIN streaks USING (target)
    UNION ALL
    SELECT target, 'missing', since, NULL, service_weight, labels FROM missing_targets
)
SELECT target, state, since, last_good, held_reason, service_weight, labels
FROM trouble JOIN good USING (target)
ORDER BY service_weight DESC, target;

-- Which should be re-profiled first? Those whose verdict calls for it, then the rest, each by service weight times loss.
CREATE OR REPLACE VIEW reprofile_first AS
SELECT dt, target, verdict, service_weight, share_lost, service_weight * loss AS priority,
       expected_loss, profile_age_days, loss, needs_profile, held, labels
FROM latest_targets
WHERE loss IS NOT NULL
ORDER BY needs_profile DESC, priority DESC, target;

-- What got worse since the target's previous date?
CREATE OR REPLACE VIEW regressions AS
WITH changes AS (
    SELECT dt, target, status, verdict, share_lost, service_weight,
           lag(dt) OVER nights AS previous_dt,
           lag(status) OVER nights AS previous_status,
           lag(verdict) OVER nights AS previous_verdict,
           share_lost - lag(share_lost) OVER nights AS share_lost_change,
           held, lag(held) OVER nights AS previous_held, loss, loss - lag(loss) OVER nights AS loss_change,
           needs_profile, lag(needs_profile) OVER nights AS previous_needs_profile, labels
    FROM target_history
    WINDOW nights AS (PARTITION BY target ORDER BY dt)
    QUALIFY dt = (FROM newest_date)
)
SELECT * FROM changes
WHERE (held AND NOT previous_held)
   OR (status = 'failed' AND previous_status = 'ok')
   OR (needs_profile AND NOT previous_needs_profile)
   OR loss_change > 0 OR share_lost_change > 0
ORDER BY status = 'failed' DESC, held DESC, service_weight * loss_change DESC, target;

-- How does the fleet fare from date to date? A held target loses all, and a missing one counts as it last did.
CREATE OR REPLACE VIEW fleet_trend AS
WITH standing AS (
    SELECT night.dt, t.dt = night.dt AS has_run, status, held, service_weight, if(held, 1, loss) AS lost
    FROM (SELECT DISTINCT dt FROM target_history) night
    JOIN target_spans t ON t.dt <= night.dt AND night.dt < coalesce(t.replaced_on, 'infinity'::DATE)
)
SELECT dt, count(*) FILTER (has_run) AS targets, count(*) FILTER (has_run AND status = 'failed') AS failed,
       count(*) FILTER (has_run AND held) AS held, count(*) FILTER (NOT has_run) AS missing,
       sum(service_weight * lost) / nullif(sum(service_weight) FILTER (lost IS NOT NULL), 0) AS loss
FROM standing
GROUP BY dt
ORDER BY dt;

-- Which hot functions lost their profile, and in which source file? Each is listed once, with its largest part's reason.
CREATE OR REPLACE VIEW lost_functions AS
WITH parts AS (
    SELECT dt, target, demangled_name, m.weight_dropped AS dropped, t.weight_total, service_weight, relation, reason, old_name,
           coalesce(source_file, min(source_file) OVER (PARTITION BY target, demangled_name)) AS source_file
    FROM latest_targets t JOIN function_matches m USING (dt, target)
    WHERE status = 'ok' AND m.weight_dropped > 0
)
SELECT dt, target, demangled_name, source_file, sum(dropped)::BIGINT AS weight_dropped,
       sum(dropped) / any_value(weight_total) AS share_of_target,
       first(relation ORDER BY dropped DESC, reason DESC, old_name) AS relation,
       first(reason ORDER BY dropped DESC, reason DESC, old_name) AS reason,
       first(old_name ORDER BY dropped DESC, reason DESC, old_name) AS old_name
FROM parts
GROUP BY dt, target, demangled_name, source_file
ORDER BY any_value(service_weight) * share_of_target DESC, target, demangled_name, source_file;

-- How much rests on weak matches, and by which method?
CREATE OR REPLACE VIEW weak_matches AS
SELECT dt, target, method, count(*) AS functions, sum(m.weight_weak) AS weight_weak,
       sum(m.weight_weak) / any_value(t.weight_total) AS share_of_target,
       arg_max(demangled_name, m.weight_weak) AS hottest_function
FROM latest_targets t JOIN function_matches m USING (dt, target)
WHERE status = 'ok' AND m.weight_weak > 0
GROUP BY dt, target, method
ORDER BY share_of_target DESC, target, method;

-- How fast does each service's profile decay? A least-squares line through zero: a new profile has lost nothing.
CREATE OR REPLACE VIEW profile_decay AS
SELECT target, count(*) AS nights, max(profile_age_days) AS oldest_profile_days,
       sum(share_lost * profile_age_days) / sum(profile_age_days * profile_age_days) AS share_lost_per_day
FROM target_history
WHERE status = 'ok' AND profile_age_days > 0 AND share_lost IS NOT NULL
GROUP BY target
ORDER BY share_lost_per_day DESC, target;

-- What new code is reached from hot code?
CREATE OR REPLACE VIEW new_hot_code AS
WITH added AS (
    SELECT dt, target, new_name AS callee, any_value(demangled_name) AS demangled_name,
           any_value(source_file) AS source_file, min(relation) AS relation
    FROM function_matches SEMI JOIN latest_targets USING (dt, target)
    GROUP BY dt, target, new_name
    HAVING bool_and(relation IN ('added', 'outlined'))
)
SELECT dt, target, demangled_name, source_file, relation, sum(weight) AS calls,
       arg_max(caller, weight) AS hottest_caller, callee AS name
FROM added JOIN call_arcs USING (dt, target, callee)
GROUP BY ALL
ORDER BY calls DESC, target, name;

-- Which functions are hot across the whole fleet? Each target counts by its service weight.
CREATE OR REPLACE VIEW fleet_hot_functions AS
WITH shares AS (
    SELECT target, stable_name, demangled_name,
           service_weight * f.weight / sum(f.weight) OVER (PARTITION BY target) AS fleet_weight
    FROM latest_targets JOIN functions f USING (dt, target)
    WHERE f.weight > 0
)
SELECT stable_name, min(demangled_name) AS demangled_name, count(DISTINCT target) AS targets,
       sum(fleet_weight) AS fleet_weight
FROM shares
GROUP BY stable_name
ORDER BY fleet_weight DESC, stable_name;

-- Who calls a function most? Filter by target and callee.
CREATE OR REPLACE VIEW hottest_callers AS
SELECT dt, target, callee, caller, weight, weight / nullif(sum(weight) OVER (PARTITION BY target, callee), 0) AS share,
       row_number() OVER (PARTITION BY target, callee ORDER BY weight DESC, caller) AS rank
FROM call_arcs SEMI JOIN latest_targets USING (dt, target)
ORDER BY target, callee, rank;

-- What does a function call most? Filter by target and caller.
CREATE OR REPLACE VIEW hottest_callees AS
SELECT dt, target, caller, callee, weight, weight / nullif(sum(weight) OVER (PARTITION BY target, caller), 0) AS share,
       row_number() OVER (PARTITION BY target, caller ORDER BY weight DESC, callee) AS rank
FROM call_arcs SEMI JOIN latest_targets USING (dt, target)
ORDER BY target, caller, rank;

-- When the fresh profile came, how right was the repair?
CREATE OR REPLACE VIEW repair_accuracy AS
SELECT e.target, repair_date, e.dt AS evaluated_on, verdict, share_lost, expected_loss, overlap, gain_kept
FROM evaluations e LEFT JOIN target_history t ON t.target = e.target AND t.dt = e.repair_date
QUALIFY e.dt = min(e.dt) OVER (PARTITION BY e.target, repair_date)
ORDER BY repair_date DESC, e.target;

-- Where is sampled time spent, and how much of it lies under frames that were inferred?
CREATE OR REPLACE VIEW sampled_functions AS
WITH stacks AS (
    SELECT dt, target, demangled_name, any_value(count) AS samples, bool_or(is_leaf) AS is_leaf,
           bool_and(origin = 'inferred') AS is_inferred
    FROM frames SEMI JOIN latest_targets USING (dt, target)
    GROUP BY dt, target, stack, demangled_name
)
SELECT dt, target, demangled_name, sum(samples) AS total_samples, sum(samples * is_leaf::INT) AS self_samples,
       sum(samples * is_inferred::INT) AS inferred_samples
FROM stacks
GROUP BY ALL
ORDER BY target, total_samples DESC, demangled_name;
