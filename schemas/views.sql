-- Every row of `targets`, with the share of its weight that was dropped or weakly matched, and its profile's age.
CREATE OR REPLACE VIEW target_history AS
SELECT *, (weight_weak + weight_dropped) / nullif(weight_total, 0) AS share_lost, dt - profile_date AS profile_age_days
FROM targets;

-- The same for the newest date alone. The questions about this morning rest on it.
CREATE OR REPLACE VIEW latest_targets AS
SELECT * FROM target_history WHERE dt = (SELECT max(dt) FROM targets);

-- Which targets of the date before have no row this morning?
CREATE OR REPLACE VIEW missing_targets AS
SELECT target, dt AS last_seen, service_weight
FROM targets ANTI JOIN latest_targets USING (target)
WHERE dt = (SELECT max(dt) FROM targets WHERE dt < (SELECT max(dt) FROM targets))
ORDER BY service_weight DESC, target;

-- Which targets failed, on which input, and why?
CREATE OR REPLACE VIEW failures AS
SELECT dt, target, code, input, line, message, kept_last_good
FROM latest_targets JOIN diagnostics USING (dt, target)
WHERE severity = 'error'
ORDER BY service_weight DESC, target;

-- Which should be re-profiled first, by service weight times share lost?
CREATE OR REPLACE VIEW reprofile_first AS
SELECT dt, target, verdict, service_weight, share_lost, service_weight * share_lost AS priority,
       expected_loss, profile_age_days
FROM latest_targets
WHERE share_lost IS NOT NULL
ORDER BY priority DESC, target;

-- What got worse since the target's previous date?
CREATE OR REPLACE VIEW regressions AS
WITH changes AS (
    SELECT dt, target, status, verdict, share_lost, service_weight,
           lag(dt) OVER nights AS previous_dt,
           lag(status) OVER nights AS previous_status,
           lag(verdict) OVER nights AS previous_verdict,
           share_lost - lag(share_lost) OVER nights AS share_lost_change
    FROM target_history
    WINDOW nights AS (PARTITION BY target ORDER BY dt)
    QUALIFY dt = max(dt) OVER ()
)
SELECT * FROM changes
WHERE (status = 'failed' AND previous_status = 'ok')
   OR (verdict IN ('reprofile', 'thin') AND previous_verdict IN ('fresh', 'repaired'))
   OR share_lost_change > 0
ORDER BY status = 'failed' DESC, service_weight * share_lost_change DESC, target;

-- Which hot functions lost their profile, and in which source file?
CREATE OR REPLACE VIEW lost_functions AS
SELECT dt, target, demangled_name, source_file, m.weight_dropped,
       m.weight_dropped / t.weight_total AS share_of_target, relation, reason, old_name
FROM latest_targets t JOIN function_matches m USING (dt, target)
WHERE status = 'ok' AND m.weight_dropped > 0
ORDER BY service_weight * share_of_target DESC, target, old_name;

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
