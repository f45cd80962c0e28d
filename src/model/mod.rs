//! Every fitted number of a repair, by name. `datasets/model/default.yaml` has the values, and says what each means.

mod network;

use std::sync::OnceLock;

pub use network::{FIRST, Network, OUTPUTS, SECOND};

use serde::Deserialize;

pub const EMBEDDED_TEXT: &str = include_str!("../../datasets/model/default.yaml");

/// A struct for each section of the file. A weight is an `f32` unless it names another type.
macro_rules! sections {
    (@type) => { f32 };
    (@type $type:ty) => { $type };
    ($($key:ident: $name:ident [$($weight:ident $(as $type:ty)?),*];)*) => {
        #[derive(Clone, Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Model { $(pub $key: $name),* }
        $(
            #[derive(Clone, Debug, Deserialize)]
            #[serde(deny_unknown_fields)]
            pub struct $name { $(pub $weight: sections!(@type $($type)?)),* }
        )*
    };
}

sections! {
    fingerprint: Fingerprint [strict_hash, size_exponent, equal_hash, equal_hash_features, size_alone, offset];
    stubs: Stubs [least_nearness, name_likeness];
    matching: Matching [tie, same_symbol, same_numbers, same_parameters, outdone, content_lead, content_least_if_leading,
        in_place, name_least_similarity, symbol_least_similarity, clone_of_original,
        call_graph_least_similarity, call_graph_least_score, call_graph_neighbours, similar_name_least_kept,
        similar_name_unknown_body, similar_name_same_body, similar_name_same_blocks, similar_name_least_score,
        similar_name_per_edit, content_least_similarity, content_same_file];
    revision: Revision [vote, heir, same_base_name, incumbent, least_score, least_call_confidence, poor_alignment,
        rival_margin, same_name_clone_similarity, clone_similarity];
    similarity: Similarity [loose_hash, strict_hash, callee, shape, test, branch_location, rarity, instructions,
        instructions_neutral, locations, locations_neutral, mnemonics, mnemonics_neutral, line_without_column,
        line_shift_decay, same_predecessors, same_successors, same_length, same_size, both_self_loops, both_tables,
        both_entries, hot, unhashed, unhashed_same_size, unhashed_same_call_offset, other_length, other_degree,
        call_on_one_side, other_depth, other_direction, in_place, out_of_place, near_blocks];
    outlines: Outlines [base, same_length, same_size, same_jump, same_call_offset, both_tables, both_self_loops,
        unknown_length, other_length, other_exit, other_jump, other_direction, other_call_count, in_place, out_of_place];
    assignment: Assignment [exact_distance, rough_distance,
        sharpness, no_match_score, fixing_belief, fixing_score, out_of_reach, successor_support,
        predecessor_support, layout_support, beside_share, hot_edge_support, most_support, suggesting_support,
        least_score, belief, duplicate_score, doubtful_score, score_span, support_trust, least_confidence, rivalry];
    edges: Edges [intact_confidence, cold_confidence, arms_meet, step_decay, same_strict_hash, same_successor_order,
        same_jump, same_condition, agrees_with_prior, unchanged, certain, branch_base, branch_loose_hash, branch_length,
        branch_successors, branch_test, branch_location, branch_difference, teaching_confidence, teaching_certainty];
    inlining: Inlining [kept_confidence, anchor_confidence, least_found, unmatched_confidence, spare_blocks,
        blocks_per_unmatched, new_per_feature, profiled_floor, profiled_per_feature, unreached_floor,
        unreached_per_feature, hot_call, least_vouched as f64];
    layout: Layout [least_jumps_back, most_padding, least_fall_throughs];
    prior: Prior [dead_end, leaves_loop, taken, rate, damping, full_weight_log_count];
    evidence: Evidence [per_confidence, duplicate, caution];
    lines: Lines [per_agreement, other_context, copied, cold];
    callees: Callees [unprofiled, cold, new, excess, excess_factor as f64, entry_only_missing,
        entry_only_expected_share as f64, entry_only_excess, entry_only_unprofiled];
    costs: Costs [entry, block, only_edge, rise, rise_of_cold_block, rise_of_cold_edge, rise_of_lines, unsampled, last_sample,
        sampled_call, sampled_block, clock_longest, clock_enough, clock_guess, near_share, near as f64, far as f64, unpaired_block, guessed_block, per_log_odds,
        most_log_odds, unknown_case, return_from_noreturn, entry_only_loop, side_entry, throw, side_exit,
        unknown_jump, leak];
    odds: Odds [agreement as f64, least_new_share as f64, least_share_by_source as f64,
        least_loop_share as f64, source_cases as f64, case_error,
        anchor as f64, ceiling as f64, most_trips as f64];
    output: Output [least_guessed_share as f64, least_sampled_count as f64, sure_confidence, loose_doubt,
        outrunning_calls as f64, least_aligned_for_calls,
        most_loss_per_gain, most_loss_per_gain_in_doubt, doubtful_loss, heavy_share as f64];
    ledger: Ledger [strong_confidence, foreign_floor as f64, foreign_per_lost_name as f64, harm_with_pgo as f64,
        harm_with_pgo_from_clock as f64, harm_with_first_pgo as f64];
    calibration: Calibration [power as f64, scale as f64];
    networks: Networks [branches as Network, samples as Network, forecast as Network, matches as Network];
}

static CURRENT: OnceLock<Model> = OnceLock::new();

impl Model {
    /// The embedded one, unless another was installed first.
    pub fn current() -> &'static Self {
        CURRENT.get_or_init(|| serde_yaml::from_str(EMBEDDED_TEXT).expect("every test of a repair reads this file"))
    }

    pub fn install(self) {
        CURRENT.get_or_init(|| self);
    }
}
