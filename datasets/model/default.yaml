# Every fitted number of a repair. The program embeds this file; src/model has its types.
# Scores are in log-odds unless a comment says otherwise. Caps that only bound time are constants in the code.

# How alike two functions' bodies are, from 0 to 1.2.
fingerprint:
  strict_hash: 0.25 # a strict block hash's weight, where any other feature has 1
  size_exponent: 0.4 # how hard a change in block count cuts the similarity
  equal_hash: 0.8 # for an equal function hash
  equal_hash_features: 0.4 # and beside it, for the share of features in common
  size_alone: 0.4 # for an equal block count, when nothing else is known
  offset: 0.4 # the weight of a block's length, size or jump, in a profile of offsets

# Which function an unnamed PLT stub leads to.
stubs:
  least_nearness: 0.5 # to its expected place in the PLT, unless the count is telling
  name_likeness: 0.5 # between the function's name and the stub's caller's

# Scores of function pairs.
matching:
  tie: 0.02 # scores this close are a tie
  same_symbol: 0.2 # but for its numbers
  same_numbers: 0.1 # and with them
  same_parameters: 1.0 # times the likeness of two overloads' parameters
  in_place: 0.3 # for standing where the matches around it predict
  outdone: 0.45 # taken off where a twin with the same hash has more of the old features
  name_least_similarity: 0.3 # below these, the bodies say that it is another function
  symbol_least_similarity: 0.1
  clone_of_original: 0.5 # taken off a clone, since the function itself is still what callers reach
  call_graph_least_similarity: 0.3
  call_graph_least_score: 1.1
  call_graph_neighbours: 0.8 # for the share of callers and callees in common
  similar_name_least_kept: 0.5 # the share of the base name
  similar_name_unknown_body: 0.3
  similar_name_same_body: 0.5 # from this similarity, the same base name is enough
  similar_name_same_blocks: 0.25
  similar_name_least_score: 1.1
  similar_name_per_edit: 0.03
  content_least_similarity: 0.65
  content_lead: 0.15 # a long body that leads the next by this much
  content_least_if_leading: 0.4 # needs only this similarity
  content_same_file: 0.1

# When block alignment overturns a function match, or shares a function among copies.
revision:
  vote: 1.0 # times the root of the vote's share
  heir: 0.25 # times the share, for a new function that is called in place of one that has gone
  same_base_name: 0.6 # where the same stable name has 1
  incumbent: 0.05
  least_score: 1.3 # for a challenger, so that a vote alone makes no match
  least_call_confidence: 0.3 # calls in blocks that are paired less surely cast no vote
  poor_alignment: 0.5 # below this share of counts aligned, rivals are tried
  rival_margin: 0.25
  same_name_clone_similarity: 0.14
  clone_similarity: 0.74

# How alike two basic blocks are by themselves.
similarity:
  # Features in common, each worth this much when common and more when rare.
  loose_hash: 0.297
  strict_hash: 1.55
  callee: 5.21
  shape: 0.298
  test: 0.604
  branch_location: 2.82
  rarity: 0.525
  # The weight of each cosine, and the cosine that speaks neither for nor against.
  instructions: 5.6
  instructions_neutral: 0.514
  locations: 6.66
  locations_neutral: 0.328
  mnemonics: 7.31
  mnemonics_neutral: 0.417
  line_without_column: 0.359
  line_shift_decay: 0.299 # how fast a line's shift says less of each next line
  # Added for having something in common.
  same_predecessors: 1.18
  same_successors: 1.41
  same_length: 0.342
  same_size: 0.473
  both_self_loops: 1.79
  both_tables: 5.06
  both_entries: 2.31
  hot: 0.539
  # In a profile with neither hashes nor branch offsets.
  unhashed: 1.0
  unhashed_same_size: 2.0
  unhashed_same_call_offset: 2.0
  # Taken off for differing.
  other_length: 0.896
  other_degree: 0.25
  call_on_one_side: 0.872
  other_depth: 0.532
  other_direction: 0.872
  # For standing where the anchors predict, less by the logarithm of the distance in units of near_blocks.
  in_place: 0.317
  out_of_place: 0.216
  near_blocks: 2.41

# The same where the profile has only offsets, as fdata does.
outlines:
  base: 3.0
  # Features in common, each worth this much when common and more when rare.
  same_length: 0.5
  same_size: 0.4
  same_jump: 0.9
  # Added for having something in common.
  same_call_offset: 1.0
  both_tables: 5.0
  both_self_loops: 1.8
  unknown_length: -1.0 # no record marks the end of a block that returns
  # Taken off for differing.
  other_length: 5.0 # times the root of the relative difference
  other_exit: 3.0
  other_jump: 1.0 # times the logarithm of the ratio of the distances, up to 1
  other_direction: 1.5
  other_call_count: 1.5
  in_place: 1.0
  out_of_place: 0.5

# Soft assignment of old blocks to new ones.
assignment:
  sharpness: 0.486 # how steeply belief rises with score
  no_match_score: 3.43
  fixing_belief: 0.93 # a pair beyond both of these is fixed
  fixing_score: 17.0
  out_of_reach: 7.1 # a candidate this far behind the best is given up
  # What a sure neighbour adds to a score.
  successor_support: 5.18
  predecessor_support: 1.66
  layout_support: 1.68
  beside_share: 0.505 # of the layout's support, one block to either side
  exact_distance: 1.5 # of the layout's support across cold code, for a block just as many bytes away
  rough_distance: 0.5 # and for the nearest one
  hot_edge_support: 0.409
  most_support: 16.0
  suggesting_support: 0.873 # from this much, support alone makes a candidate
  # Picking pairs.
  least_score: 1.12
  belief: 5.7
  duplicate_score: 2.98 # from this score, a spare new block is a copy of the old one
  # Confidence rises from doubtful_score over score_span.
  doubtful_score: 0.857
  score_span: 7.27
  support_trust: 1.12
  least_confidence: 0.1
  rivalry: 0.9

# Which way round the arms of a paired branch are.
edges:
  intact_confidence: 0.95 # edges between pairs this sure need no weighing
  cold_confidence: 0.5 # a block that never ran, paired this surely, passes on no estimate
  # That the taken edge is still the taken edge.
  arms_meet: 2.3
  step_decay: 0.443
  same_strict_hash: 1.25
  same_successor_order: 1.2
  same_jump: 2.0
  same_condition: 1.03
  agrees_with_prior: 0.724
  unchanged: 0.985
  certain: 2.52
  # Parts of the certainty, from 0 to 1, that two blocks end in the same branch.
  branch_base: 0.742
  branch_loose_hash: 0.315
  branch_length: 0.957
  branch_successors: 0.224
  branch_test: 0.125
  branch_location: 0.326
  branch_difference: 0.431
  # A branch teaches the prior from this confidence in its block and certainty of its arms.
  teaching_confidence: 0.5
  teaching_certainty: 0.7

# Following code that was inlined or outlined.
inlining:
  kept_confidence: 0.75 # pairs this sure are not aligned again
  anchor_confidence: 0.74 # a callee is inlined only near such a pair
  least_found: 0.22 # the share of an inlined callee that must be found again
  unmatched_confidence: 0.499 # blocks paired less surely may have been outlined
  spare_blocks: 32.0 # the most blocks taken from callees in one round: these,
  blocks_per_unmatched: 4.8 # and so many for each unmatched block
  # The rarity that a callee must share with the unmatched code: a floor, and some for each of its features.
  new_per_feature: 0.0752
  profiled_floor: 1.22
  profiled_per_feature: 0.247
  unreached_floor: 8.96
  unreached_per_feature: 0.34
  hot_call: 0.511
  least_vouched: 0.313 # the share of an outlined callee's flow that old counts must vouch for

# Where a build begins to look as if its compiler had a profile.
layout:
  least_jumps_back: 0.47 # of its unconditional jumps
  most_padding: 0.16 # no-ops for each conditional branch
  least_fall_throughs: 0.76 # of its forward branches that ran

# Branch probabilities where no old count reaches.
prior:
  # Against an arm.
  dead_end: 4.0
  leaves_loop: 0.954
  taken: 0.287
  # Learning from the binary's own paired branches, by AdaGrad.
  rate: 0.125
  damping: 0.552
  full_weight_log_count: 5.88

# How far an aligned branch's odds are trusted in the fitted flow, from 0 to 1.
evidence:
  per_confidence: 0.826
  duplicate: 0.618
  caution: 0.134 # log-odds against a guessed jump, which would undo the compiler's order

# The confidence in a block's count by its source lines.
lines:
  per_agreement: 1.5 # times the share of its lines that agree, and each of these that holds
  other_context: 0.3
  copied: 0.5
  cold: 0.3

# What a unit of flow costs in unpaired code, for the calls that it makes. Contradicting a sure count costs 1.
callees:
  unprofiled: 0.344
  cold: 0.918
  new: 0.139
  excess: 0.773 # beyond excess_factor times the callee's old entries
  excess_factor: 2.83
  # In a function that has only an entry count.
  entry_only_missing: 2.7
  entry_only_expected_share: 0.201
  entry_only_excess: 0.738
  entry_only_unprofiled: 1.43

# What a unit of flow costs, on the same scale.
costs:
  # Departing from an old count, times the confidence in it.
  entry: 3.0
  block: 0.51
  only_edge: 0.599
  rise: 0.4
  rise_of_cold_block: 1.26
  rise_of_cold_edge: 3.9
  rise_of_lines: 0.5
  # In a sampled profile. Costs step up at two distances from a count, in standard errors.
  unsampled: 0.223
  last_sample: 0.632
  sampled_call: 0.988
  sampled_block: 0.5
  near_share: 0.31
  near: 0.35
  far: 1.2
  # From clock samples.
  clock_longest: 40.0 # a block of more instructions says no more
  clock_enough: 0.3 # the samples for each instruction at which their own noise equals that of its time
  clock_guess: 0.02
  # Through unknown code.
  unpaired_block: 0.0489
  guessed_block: 0.0133
  per_log_odds: 0.354
  most_log_odds: 4.35
  unknown_case: 0.159
  return_from_noreturn: 1.99
  entry_only_loop: 0.407
  # Coming in or going out.
  side_entry: 1.5
  throw: 0.7
  side_exit: 0.3
  unknown_jump: 0.13
  leak: 7.8

# From the network's odds to counts.
odds:
  agreement: 0.12 # a probability this near the fitted flow's leaves that as it is
  least_new_share: 0.22 # an arm that the fitted flow leaves cold gets nothing below this probability
  least_share_by_source: 0.14 # the same where source lines had a say
  least_loop_share: 0.08 # a revised loop is gone round, and left within a few turns
  source_cases: 1.5 # the source's share in a jump table, times the doubt in the rest
  case_error: 0.3 # the expected error of a table about which nothing is known
  anchor: 0.05 # the share of a sure loop header's count that is its old one
  ceiling: 2.0 # a loop that would run more than this many times the hottest old block is drawn back to that
  most_trips: 1.0e4

# Which counts are written.
output:
  least_guessed_share: 2.0e-6 # of the profile's weight; smaller guesses keep cold code among the hot
  least_sampled_count: 5.0 # the same for counts from clock samples, of which one gives a block about 40
  sure_confidence: 0.9 # a count on a block paired this surely is kept however small
  loose_doubt: 0.3 # the part of the least share that holds for source lines and offsets
  outrunning_calls: 4.0 # times its entries, beyond which a function gets guessed counts for the rest of its calls
  least_aligned_for_calls: 0.75 # the share of the weight that must be aligned for calls to be believed so far
  most_loss_per_gain: 1.1 # beyond this, a function of a PGO build keeps its layout
  most_loss_per_gain_in_doubt: 0.8 # the same where the whole repair is forecast to lose more than doubtful_loss
  doubtful_loss: 0.33

# Buckets and the verdict.
ledger:
  strong_confidence: 0.6 # from here a count is `matched` rather than `weak`
  # A profile is of another program if less of it fits than this floor, plus this much of the squared share of lost names.
  foreign_floor: 0.03
  foreign_per_lost_name: 0.5
  # From these expected losses on, harm to a PGO build is about as likely as any gain.
  harm_with_pgo: 0.7
  harm_with_first_pgo: 0.5 # from a build without PGO, with no source lines
  harm_with_pgo_from_clock: 0.95

# The trainer writes all that follows, from pairs of: brotli clang cmark deflate duckdb duktape janet jq leveldb lmdb lua luau onig pcre2 postgres pugixml pulldown python quickjs re2 ripgrep sqlite toml treesitter webp wren yyjson zstd.

# The expected loss is the functions' forecast to this power, times a factor that goes from this scale to 1 as it rises.
calibration: { power: 0.9, scale: 0.9 }

# Weights in thousandths, layer by layer: the biases, then a row for each input.
networks:
  # The odds of a doubtful branch's taken edge, and their expected error, in a profile of branches.
  branches: |
    -21 39 10 -19 5 18 21 -59 -6 44 -33 -2 41 -4 1 9
    1 20 -11 11 -1 -6 -12 -80 -11 19 47 -29 20 -27 -3 -2
    -47 -78 44 -112 35 133 -179 14 10 -77 -12 30 88 25 38 99
    27 -95 67 34 0 -67 -60 -15 0 -95 -68 188 28 48 34 -167
    -35 66 18 26 19 -47 66 -26 -13 52 -51 21 -42 10 32 3
    36 -30 17 14 0 25 -15 -86 -103 97 66 48 65 -3 25 -8
    -12 47 -13 -19 -16 56 11 -59 -13 10 -28 -50 40 21 -24 -13
    2 -12 39 -11 0 5 -16 -12 -6 93 22 -7 100 -10 -45 -88
    105 -77 45 -164 42 137 -84 11 53 -11 64 56 148 23 16 124
    26 -6 -12 46 0 -28 45 145 155 -203 -10 -53 -20 55 -22 -13
    -6 -13 2 0 -1 15 -2 0 43 -14 19 3 1 -24 18 -14
    47 -14 33 0 0 -22 29 11 40 -15 -27 -15 44 39 23 2
    0 -25 -3 -12 11 31 -5 -1 -15 -34 3 20 5 -36 -2 1
    0 -16 3 0 0 35 22 3 30 -63 -40 -23 26 7 -48 5
    19 36 -30 -85 -19 32 -43 22 -13 -75 -23 22 38 -12 -39 18
    16 -16 -99 -29 0 -78 15 37 29 65 -66 -32 -9 -25 7 1
    32 17 -8 -40 -2 26 2 17 36 -12 19 -17 35 -18 -22 9
    -16 74 -30 -8 0 57 29 64 -43 -129 2 -112 -91 2 -76 37
    39 -35 11 -88 9 36 -20 -14 33 -32 -6 2 85 44 -15 70
    66 35 75 14 0 10 47 55 12 -103 -21 -36 -43 30 -46 14
    -48 -4 14 -16 -4 11 -23 -70 27 44 -49 -22 47 -36 16 12
    25 42 5 13 0 -10 3 -88 -16 -20 47 -43 -15 -15 -39 -9
    32 -74 -50 12 -45 -15 15 1 113 32 -19 -27 9 46 -36 -37
    -55 5 -14 -49 0 -36 -179 12 -4 -11 45 24 -8 -25 44 67
    20 -94 -51 7 -47 12 10 -50 118 104 13 -19 49 46 -53 -63
    -41 -20 -29 -50 0 -70 -190 -36 23 10 92 2 -46 -69 83 27
    81 -80 -81 3 -80 62 -59 -86 184 153 -1 -22 100 98 -91 -70
    -74 -42 -49 -80 0 -100 -82 -92 45 -33 137 18 -14 -99 140 120
    54 -73 -14 13 2 -13 -8 -31 87 -9 -56 -17 -11 55 -1 -15
    -24 32 -12 -19 0 -36 -218 -47 -3 -30 11 9 -28 30 61 -10
    -9 -10 3 -16 -13 13 10 17 39 0 -45 -13 12 -2 15 -5
    64 75 36 2 0 -2 37 0 32 -2 -3 19 -6 49 -28 34
    15 -39 3 17 -13 -39 -5 40 67 7 -35 -39 -9 -11 20 -6
    44 43 35 0 0 29 43 10 -15 -38 6 11 -38 27 -54 41
    -26 36 23 -14 14 1 15 -56 -12 56 -24 5 32 -2 12 21
    14 31 -7 23 -1 -31 -19 -73 -30 22 59 -13 8 -16 17 -7
    5 -36 13 21 -6 -17 -15 7 99 10 -25 -31 -4 11 31 -5
    47 148 39 8 0 16 51 18 -12 -47 16 -6 -26 42 -64 52
    -33 74 -19 -5 1 42 38 27 -31 -26 -14 31 22 72 -24 -13
    35 129 32 -9 0 -26 41 8 -35 33 -11 -8 16 26 -20 28
    -22 7 -11 37 -13 -9 15 -24 12 -10 -16 -31 33 9 -19 -12
    22 0 -13 -7 0 32 9 -33 -19 -40 -8 -14 -67 -5 -18 11
    -24 26 23 27 -2 -47 -9 -39 27 66 -63 -90 110 -55 19 16
    49 137 -31 18 0 64 -34 -57 -71 -40 88 -61 -130 48 -69 53
    -15 -15 4 -13 -6 -9 2 -22 26 1 -22 -31 22 -14 -6 7
    32 9 -17 5 0 6 32 -22 -28 4 3 -8 -34 1 -27 -6
    -68 -98 64 -91 34 -26 -136 -36 66 41 -23 -36 80 -1 58 112
    89 177 -54 57 0 -84 -64 -15 -32 -98 72 -91 -46 109 -140 7
    -13 -21 10 -20 -2 -8 -8 -20 25 2 1 -10 12 -1 2 21
    38 21 -33 11 0 -9 29 -16 -13 -9 6 7 -33 11 -31 7
    -5 -2 -31 -7 -36 -7 -43 -9 -18 23 -67 -37 15 120 -25 -30
    -27 9 37 -35 -1 46 -58 -35 44 -53 25 12 76 -34 -8 -6
    3 37 -45 22 -42 20 -41 16 -42 61 -6 -26 29 61 -52 -42
    -24 -11 56 -40 0 36 8 -16 29 -63 46 30 -13 -55 29 13
    17 102 -62 40 -74 25 77 -58 -48 142 -49 -98 119 112 -70 -87
    -68 -26 78 -64 0 73 -61 -80 94 -36 127 27 -118 -100 -22 42
    43 32 -36 9 -18 15 42 -7 -56 14 -20 -8 -7 11 -31 -9
    1 18 1 -25 0 25 31 -42 25 24 6 11 -48 -38 -29 -9
    70 11 -7 36 1 33 -60 -50 -8 25 -46 -44 27 119 -4 -25
    -14 3 57 -15 0 28 -103 -91 51 -82 27 -18 -36 2 46 -22
    -1 -38 4 4 3 -6 1 34 57 -33 -30 -30 3 -78 9 6
    5 -40 83 -1 0 -18 14 -24 -48 46 -40 2 16 2 -46 9
    39 0 10 -72 11 -50 22 3 -12 28 -39 0 -3 17 13 47
    25 22 -3 9 0 44 4 -2 -8 0 33 10 -17 15 6 25
    18 23 -4 -30 3 5 46 -7 -36 23 -12 -55 30 -24 -7 -1
    -7 -10 -7 1 0 58 -10 -28 -11 57 20 40 -2 -18 0 12
    22 -12 -15 -5 12 -10 -34 6 14 -21 2 -13 3 -8 -3 7
    48 -8 3 -6 0 -40 6 1 -8 -81 -26 -37 -45 26 -14 -42
    -26 -47 -26 -20 0 12 -11 17 30 -36 -20 -34 4 -15 -26 3
    7 -124 7 -20 0 -45 -42 25 -37 -64 -40 -28 -1 -17 11 -33
    -8 7 4 26 12 -47 13 -26 -18 22 15 -21 -17 -28 1 -5
    -6 -14 -1 10 0 31 10 -71 -38 37 25 53 -13 -16 40 22
    -23 44 -8 5 -32 12 2 -4 -40 40 -5 10 48 28 5 -30
    -65 16 -57 -13 0 41 -11 -12 36 25 44 -26 9 -41 -2 16
    -25 33 -29 -18 -33 12 32 -3 -25 -17 -34 -8 -1 -31 -29 -5
    -36 52 5 -27 0 57 -9 4 3 33 -2 -26 -3 -54 -21 -11
    116 53 -65 -7 -71 -43 91 -4 6 111 15 -82 -3 31 -46 -48
    -72 29 48 -64 0 105 -6 6 8 74 110 67 55 -65 -109 148
    200 -18 -82 15 -78 129 17 55 -92 58 -40 -62 127 -33 -130 -44
    -35 100 -15 -70 0 -23 21 -131 167 -48 76 -92 55 -110 -104 -114
    -2 -44 -45 -26 -39 -21 -32 -20 34 -52 9 16 -16 -18 -49 -11
    -33 42 -10 -40 0 -21 7 -49 -9 -18 -70 -40 -26 -44 -3 20
    57 -52 53 -25 41 48 9 -78 -17 43 18 -18 48 -102 42 40
    17 -95 2 42 0 48 17 30 39 -39 45 -13 90 27 -20 -132
    190 -8 -35 49 -52 75 27 39 -54 74 -41 -55 115 -20 -79 -42
    -23 72 -34 -29 0 -20 47 -117 180 -89 92 -41 49 -65 -60 -72
    -57 17 -46 -26 -19 -9 -13 7 -45 -120 -59 -27 -41 -13 -34 -41
    -25 -30 -15 -43 0 -88 -30 -66 -57 -24 -129 4 -49 -17 19 -28
    2 -60 52 -95 64 38 -25 -57 -40 33 8 -1 64 -60 44 70
    -9 -137 -10 50 0 -84 -69 77 -1 -83 18 -9 14 20 32 -90
    -2 20 27 24 16 52 -21 -38 -16 58 -27 2 71 34 9 25
    28 -3 -28 25 0 -30 -25 -18 12 -9 60 -25 18 -10 20 -36
    234 105 -205 92 -193 122 29 -221 -80 236 -185 -187 145 22 -230 -172
    -105 123 54 -189 0 -8 25 -270 207 33 233 -173 62 -205 -172 33
    195 83 -109 91 -102 119 54 -33 -131 136 -123 -134 142 10 -134 -83
    -12 64 57 -100 0 3 54 -100 227 33 134 -14 54 -77 -112 28
    -42 7 -30 16 -26 3 5 0 38 -34 -3 -2 -59 -29 -11 -91
    36 -12 32 -30 0 -10 19 -10 4 16 -50 38 29 7 16 -20
    69 44 -78 -96 -76 -15 -23 -64 11 38 -48 135 -8 96 -58 39
    -46 -1 -64 -70 0 20 62 22 -75 57 81 36 66 -86 -30 90
    27 -53 21 -25 11 -54 -35 -34 52 -14 -10 -4 -35 27 20 -14
    -7 4 -36 9 0 16 -14 -18 -55 46 -20 10 23 6 4 -24
    -53 10 15 36 9 -18 -21 -3 36 -22 -13 15 3 34 3 -2
    36 -13 -35 8 0 -72 -16 -18 -4 -12 -28 6 -20 24 8 24
    -4 34 8 -13 5 -40 33 25 41 4 -46 -59 -70 -49 10 49
    -24 12 70 0 0 -44 9 2 15 51 8 -32 52 -11 -50 48
    80 9 -94 -128 -107 -82 7 -53 64 33 -94 76 -78 80 -68 98
    -89 29 -86 -96 0 19 73 -14 -85 125 77 37 113 -105 -101 118
    127 66 -106 -104 -116 -45 66 -76 9 85 -69 3 -119 76 -67 134
    -82 19 -5 -95 0 18 59 6 -36 109 140 57 126 -143 -101 192
    173 -48 -155 -273 -142 -54 -24 -231 106 50 -146 199 -140 165 -158 229
    -107 14 -251 -149 0 85 58 -106 -74 68 109 39 133 -161 -101 110
    -27 -52 59 112 29 -57 -86 -10 108 141 0 -108 -160 -10 98 -239
    53 63 18 47 0 -24 -55 -22 -97 53 129 -83 140 42 -52 29
    -2 -92 24 64 16 -78 -37 -27 91 108 -21 -91 -176 -10 42 -129
    61 16 58 22 0 -11 8 -64 -105 36 95 -17 90 10 -16 12
    34 -75 -24 53 -14 -54 -11 -23 79 42 41 -103 -67 44 1 -13
    20 -59 93 -24 0 69 -81 5 -90 11 54 -29 47 -36 -28 46
    -28 2 -11 28 -11 -29 -23 3 54 8 -1 -23 -108 -20 6 -103
    42 8 32 -13 0 -3 33 -22 -55 37 -12 5 50 13 3 -24
    -5 -49 -73 -26 -56 0 -41 3 17 -120 -31 -10 76 -20 -90 72
    -10 -16 31 -62 0 -30 66 65 8 8 -110 18 -11 -44 28 -75
    -52 -50 41 104 24 -64 -92 -48 115 98 17 -98 -152 -69 66 -209
    52 67 14 34 0 -53 -42 -13 -99 33 84 -111 104 19 -30 -19
    -19 18 32 77 18 -53 -38 25 52 74 26 -71 -126 8 69 -139
    47 73 52 29 0 -22 -53 -1 -83 70 53 -16 107 64 3 67
    -56 -19 -16 38 -7 16 -50 -46 29 -63 40 -42 -2 -1 -17 -1
    13 -120 72 -19 0 -16 -49 -38 27 -23 -65 24 -30 -30 11 -27
    -19 92 -25 21 -23 2 39 -24 -17 30 -9 -49 -12 29 -15 -41
    -56 18 -35 -21 0 41 1 -52 -45 33 34 -104 7 -49 -53 6
    0 10 -7 43 -13 86 -65 43 -38 63 78 7 22 77 -27 15
    26 -39 -44 14 0 -54 41 105 50 37 61 -91 88 -37 -25 14
    51 -26 60 -30 78 -4 2 132 58 -117 40 85 6 100 57 95
    101 55 -4 62 0 -51 85 45 -9 -8 -110 139 -45 124 55 59
    -69 -113 10 -54 19 17 -78 3 5 84 -27 -12 16 -9 -7 23
    -37 16 -4 25 0 15 0 -34 15 -53 84 -36 20 -61 -36 -40
    -74 16 55 2 53 17 -54 13 -5 53 64 30 -3 56 54 52
    -11 44 16 53 -1 -101 -31 -29 -54 24 63 -14 21 17 37 36
    66 -29 66 28 86 -9 24 -18 -48 112 8 3 -24 -63 59 27
    25 -181 -24 70 0 56 -47 35 30 12 100 -17 74 17 -3 -78
    10 7 -6 -16 1 9 -15 15 10 3 -5 3 9 1 -12 -11
    0 3 27 -6 0 -30 -4 -8 30 10 -10 -2 -11 -18 1 12
    -10 -13 13 -19 2 -6 20 -3 -17 -25 -10 -27 16 -22 9 -15
    0 10 40 10 0 -11 -35 11 -16 15 -24 -12 32 8 -42 26
    -2 -39 -7 -74 -3 -70 -19 -10 49 -31 -26 17 32 15 -8 53
    62 105 32 -3 0 -26 90 -22 -22 -63 -18 -109 -105 30 -135 47
    -5 67 -29 24 -55 18 22 -123 -8 23 137 -13 38 4 -14 -57
    -49 -48 -41 -38 0 16 -6 15 3 0 25 35 -16 -28 -14 48
    -23 -50 -20 -27 -27 -14 -13 -94 68 -8 135 -5 13 61 -12 -6
    -71 42 -31 -21 0 92 -92 -25 41 -48 5 -3 -18 -1 4 -31
    33 20 -17 -19 -8 -18 16 -17 -17 12 62 -3 25 -1 -17 -18
    -49 0 -5 -21 1 3 -11 -1 -10 8 22 -1 -26 -3 -15 41
    35 20 -24 -24 -13 -21 18 -32 -12 17 57 -8 26 7 -24 -25
    -57 -7 -13 -27 1 5 -7 -14 -15 12 26 -5 -26 -11 -17 45
    -3 35 1 27 3 32 25 10 -33 4 8 18 0 -8 -14 2
    1 -83 -26 5 -1 8 -20 10 32 27 0 25 61 -33 42 -36
    29 28 12 -11 5 -18 31 -41 4 45 -26 -4 48 -8 -3 19
    16 11 15 13 0 -6 -12 -29 45 17 41 5 1 3 1 7
    39 18 -59 -96 -75 -25 22 -100 36 1 60 -42 -13 29 -55 84
    -51 64 27 -60 0 -75 -75 2 -21 25 33 14 54 -68 -56 79
    -1 26 -27 -88 -38 -10 5 -90 0 57 107 -19 -17 24 -26 -9
    -38 11 45 -24 0 -49 -56 -63 -1 3 58 -51 -3 -54 -11 42
    -43 22 -7 39 8 -34 49 48 42 -79 -18 -1 -66 -51 -9 -5
    19 -35 -15 -4 0 91 -19 18 -49 59 -68 28 2 33 19 -26
    -30 -11 37 10 48 -13 -30 125 55 -32 -108 21 -10 -26 45 56
    52 -99 5 32 0 30 0 18 -86 -27 -36 122 -10 57 87 12
    -3 17 73 2 71 72 -4 205 -29 -112 36 -4 107 16 71 34
    28 -128 -33 59 0 -6 -56 152 41 -8 -90 176 31 119 43 14
    13 -112 28 -107 50 37 -109 38 31 -2 -31 38 -2 22 22 24
    -66 35 -73 21 0 15 18 -23 -14 -148 2 -92 -31 -14 -6 -54
    21 -10 25 -68 18 5 44 -56 37 -29 -92 -14 93 -67 24 6
    2 9 -22 11 0 -56 -69 -56 7 -37 -16 43 -47 22 13 16
    45 32 -37 -27 -49 -1 31 -6 -40 62 8 9 25 4 -59 6
    -15 37 74 -24 0 87 51 1 106 49 55 -38 65 -39 -45 -11
    -42 48 27 22 14 87 -28 -133 -39 91 35 -44 31 32 26 -1
    -45 -48 -136 20 0 -189 -54 -61 0 43 89 -146 83 -67 -14 2
    -12 -14 10 33 -4 36 -27 -16 13 -49 26 24 33 -4 5 5
    -18 53 -24 1 0 16 -54 27 -29 -77 -46 11 -14 18 -11 19
    28 -2 10 -41 17 11 -9 46 32 -14 -35 12 37 48 5 25
    52 -8 -6 10 0 -1 -43 -16 -35 -17 -22 76 -21 20 46 -7
    -50 -9 -18 -17 -2 9 -62 34 -8 -46 4 34 -11 10 -36 75
    6 -102 -66 -6 0 -47 -111 -14 24 -4 -52 64 -5 -4 98 -76
    -50 -14 53 -6 64 -107 47 108 -24 -60 -17 55 -37 -96 54 67
    53 -75 -4 55 -1 56 -46 -29 -10 -22 -58 225 -69 72 92 -10
    -66 -94 8 -88 -15 -64 -72 3 95 16 -70 -6 45 8 -1 49
    46 79 54 7 0 -65 55 0 -45 -34 36 -63 -46 24 -133 23
    -22 40 32 -25 30 33 -68 -2 -80 -77 15 52 -63 16 32 42
    42 21 21 29 0 -67 -20 20 -13 -1 -69 2 50 43 -12 -89
    -58 53 70 -11 29 30 -129 2 -29 34 -60 -66 7 15 49 28
    41 66 -66 60 0 -37 101 -3 -51 -14 34 -35 41 22 -52 -61
    12 -3 19 -3 19 13 -39 39 -28 -32 1 10 -15 5 8 22
    23 10 28 17 0 -39 -8 28 -15 12 -29 -1 20 41 -20 -35
    5 5 5 -4 5 12 -37 27 -20 -36 -16 -1 -4 -4 -7 9
    16 -11 28 4 0 -41 -5 6 -17 13 -35 -7 2 22 -22 -36
    -6 33 16 14 30 12 15 12 -53 6 31 41 -30 3 14 21
    -17 -33 -38 18 0 24 -30 -2 1 1 2 19 41 -14 59 -11
    63 -48 53 -13 47 -11 4 34 25 37 1 61 64 -30 37 54
    52 47 -19 54 -1 -38 73 19 58 -29 40 23 -34 26 -5 5
    -135 12 46 -37 33 68 -70 18 -51 -105 33 80 95 -20 4 8
    9 -52 -17 36 0 -83 -50 -14 35 -93 -102 2 -128 45 63 -111
    -60 -27 73 -11 42 20 -61 65 -18 -36 -66 25 -63 11 88 23
    34 0 42 54 0 -21 -4 29 -50 -42 -36 36 -2 47 26 -73
    103 28 -44 -19 -37 -47 95 -51 -9 2 -50 -28 34 2 -44 -21
    0 36 29 -44 0 -48 39 -34 24 122 3 -23 91 -23 -57 15
    65 1 -34 -21 -24 -4 56 5 13 33 21 -19 84 31 -38 -2
    27 -15 73 -34 -1 -29 32 46 58 38 25 -5 17 -6 -26 80
    107 -23 -26 -18 -2 27 12 11 -15 63 4 40 56 36 -27 14
    15 16 -12 -14 0 32 36 -23 72 25 74 -6 23 -32 15 36
    -47 3 -27 33 -44 -1 66 -14 -37 101 13 -57 45 5 -47 4
    30 -50 44 3 0 15 -26 7 68 68 99 101 45 -62 -37 12
    -77 35 48 10 24 -16 35 -12 -27 21 53 45 31 -88 43 36
    28 19 -2 47 0 -30 18 -11 4 -19 33 -36 -38 3 12 3
    -38 -5 55 -49 55 -81 19 -22 -19 -10 35 72 -23 -126 47 67
    30 -24 4 55 -1 -26 -10 -29 -55 -22 -13 43 -72 14 61 -22
    -55 28 -23 118 -18 45 -60 3 -16 10 -30 -60 13 127 -8 -49
    12 76 8 -25 0 -44 39 -18 -61 19 2 -82 34 4 -20 -20
    -24 -10 -7 23 -16 9 -38 4 -17 -39 -60 -16 -18 13 -13 15
    -12 -40 -36 -11 0 -31 8 -20 5 15 -37 29 15 30 28 -25
    -104 37 -2 -50 9 17 2 11 -26 -70 3 -67 -23 45 12 10
    60 62 7 -6 0 4 12 8 -30 15 -69 -5 32 31 -70 40
    -38 12 6 -25 -22 1 19 -30 -71 8 -17 9 12 -41 2 15
    -34 -41 -7 6 0 178 21 -21 50 6 8 -94 -14 -37 39 -60
    18 59 -15 32 -17 54 -3 -21 -7 73 -5 -51 24 80 -7 -30
    -59 7 -45 -11 0 46 -11 -28 12 29 69 -91 45 -47 -32 28
    56 -5 37 22 58 30 0 12 25 59 29 18 39 40 37 0
    -146 -34 398 378 -142 400 0 410 -139 -139 -69 -146 443 389 429 0
    -93 -223 -25 -111 -88 -14 0 24 -200 -85 -171 -220 23 -15 5 0
    73 58 78 68 73 57 0 -9 64 74 66 61 60 72 64 0
    298 277 -69 -107 297 -129 0 -197 301 296 283 300 -134 -101 -125 0
    66 57 63 -12 67 23 0 -73 58 67 62 53 65 45 66 0
    -153 -255 177 164 -153 169 0 214 -217 -153 -224 -191 198 172 196 0
    -144 -270 71 23 -139 84 0 111 -239 -136 -203 -262 137 69 116 0
    420 428 -70 -203 420 -152 0 -60 422 420 423 422 -83 -166 -72 0
    -161 -306 81 50 -156 79 0 68 -187 -155 -179 -192 170 65 141 0
    147 -30 109 127 145 105 0 101 96 143 38 145 71 115 82 0
    165 179 -164 -257 168 -161 0 -99 138 170 157 128 -118 -175 -131 0
    139 134 -119 -248 142 -137 0 -162 109 144 130 97 -61 -122 -72 0
    -43 -152 187 206 -46 182 0 159 -20 -47 -65 -7 186 188 186 0
    -276 -75 133 74 -272 141 0 189 -261 -265 -191 -306 262 109 221 0
    80 65 105 120 80 96 0 38 75 81 76 72 70 101 76 0
    154 152 24 91 155 1 0 -114 153 156 154 151 -24 41 -14 0
    101 58 -37 9 103 -42 0 -95 83 104 78 85 -30 -47 -34 0
    172 110 141 236 169 148 0 68 198 167 140 230 26 167 58 0
    125 149 -199 -304 126 -228 0 -153 99 128 110 101 -105 -254 -124 0
    70 52 57 47 71 41 0 -4 57 72 59 55 46 51 48 0
    0 0 -1 0 0 -1 0 -1 0 0 0 0 -1 -1 -1 0
    -224 -292 136 69 -216 139 0 191 -297 -213 -269 -294 205 123 182 0
    28 74 -256 -367 34 -191 0 -10 1 38 35 -14 -110 -276 -146 0
    496 512 -121 -173 496 -127 0 -61 500 496 501 501 -156 -135 -149 0
    -156 -219 284 283 -154 292 0 313 -234 -152 -252 -191 301 282 295 0
    -121 -328 154 161 -118 168 0 195 -270 -116 -275 -252 173 163 167 0
    147 -45 106 128 144 103 0 99 103 142 42 152 71 113 82 0
    408 430 -255 -382 409 -281 0 -268 406 410 419 400 -197 -287 -197 0
    -28 -166 187 214 -28 195 0 207 -106 -29 -130 -63 155 192 163 0
    148 144 135 128 147 110 0 -10 155 147 153 156 76 115 92 0
    105 127 -98 -303 107 -158 0 -214 100 108 124 75 -12 -133 -31 0
    -49 -168 208 204 -50 210 0 230 -55 -50 -105 -3 242 203 231 0
    -43 110 -350 -225 -503 -504 348 -274 308 -556 -346 -214 325 -338 0 0
    382 -380 -383 -411 -343 -206 -385 -372 -409 -429 356 -48 321 -341 357 -106
    0 0
  # The same from clock samples.
  samples: |
    8 7 14 -15 9 -2 -34 0 -7 4 -46 10 62 -21 -60 10
    5 -13 -3 0 -24 5 -37 30 0 3 -35 11 57 -17 -36 -26
    -171 -146 230 4 -26 1 94 0 -34 159 116 74 99 -23 -76 -68
    29 17 -2 -1 -33 159 -110 65 0 132 56 128 17 -67 -104 -4
    -62 32 37 -64 -20 -1 -46 0 -52 77 -70 55 121 -56 -60 5
    33 43 -1 0 -20 93 -15 51 0 33 51 36 53 42 -38 1
    -87 -34 87 11 -81 -1 -5 0 -99 80 -8 12 49 11 -61 26
    -6 27 -1 0 -66 59 -76 21 0 24 -5 45 21 -57 -29 39
    10 0 7 -26 13 -1 -22 0 2 -10 -29 14 23 -19 -34 6
    6 -4 -3 0 -12 6 -10 12 0 11 -33 9 26 10 -15 -14
    -3 5 3 -4 -4 -1 -10 0 -4 -3 -29 -3 -14 -12 -51 -19
    -10 -4 -2 0 4 -8 -33 16 0 -12 -37 -1 3 -7 -10 -17
    -6 -8 -10 -5 -7 0 10 0 7 20 -8 4 6 19 1 -5
    0 25 -1 0 9 8 15 15 0 -1 -2 -11 12 -11 -9 9
    12 -9 -4 19 -10 0 -32 0 -3 -9 -8 -2 8 -29 1 0
    17 29 -1 0 -7 -21 -14 -8 0 8 -7 14 6 -9 -6 9
    18 32 -8 40 -8 -1 -16 0 -1 -4 -33 -14 115 -35 -48 -4
    -21 -9 1 0 8 -5 -40 29 0 -26 18 19 95 -35 -29 -60
    2 -8 5 -37 21 -1 -23 0 7 3 -25 14 31 -4 -17 17
    6 -1 -2 -1 -20 11 -8 -1 0 10 -28 15 33 6 -16 -9
    -29 -45 5 -65 33 0 -40 0 13 -3 -64 36 79 -14 -63 26
    63 -18 -1 0 -32 8 4 0 0 40 -73 11 70 60 -61 14
    -3 17 6 19 -106 1 14 0 -116 14 -11 -26 -32 -7 -56 36
    -38 -14 -3 -2 -49 8 -16 72 0 -67 -40 -53 53 -51 69 85
    16 40 0 28 -106 1 -9 0 -121 20 -31 -49 -46 -11 -83 36
    -31 -37 -3 1 -61 -18 -21 48 0 -82 -71 -65 46 -51 79 98
    -8 0 -7 6 2 0 -7 0 -8 6 -6 -6 -4 -18 6 1
    1 21 -1 0 13 12 -30 10 0 -29 -6 1 -4 -6 -26 -6
    -64 49 -6 57 -94 1 -18 -1 -134 37 -60 -30 -18 18 -74 63
    28 -42 -1 -2 -20 -21 -18 62 -1 -50 -49 -39 68 10 83 140
    62 12 150 73 17 1 0 0 -44 -4 -9 -29 57 -89 -23 54
    -98 -101 -1 0 22 43 -81 69 0 3 -55 111 88 55 -69 -10
    23 6 17 34 -9 2 22 0 -16 2 34 7 -6 -11 46 47
    -14 -14 2 -1 -10 15 12 20 0 5 2 18 -14 -5 -9 -6
    -15 -90 13 -49 -4 0 -60 0 11 43 -56 19 8 -102 -49 3
    -6 -114 0 0 -69 -10 -40 23 0 40 -76 -62 11 -42 -107 -2
    -29 -67 -27 -26 27 2 5 0 17 39 4 -10 10 -49 -1 65
    -10 -61 3 0 -18 -38 10 -50 0 21 -26 -21 21 45 -41 93
    -37 -48 -17 -43 27 -1 15 0 39 52 10 -72 -34 -72 3 -41
    -82 -55 0 0 -1 -40 -56 -18 0 -17 -29 -58 -1 -51 0 15
    14 -2 9 -21 5 -2 -8 0 -11 7 -20 2 29 -7 -33 22
    1 -12 -2 0 -16 -2 -21 20 0 -2 -36 10 33 -16 -24 -10
    17 6 1 -8 16 -1 -17 0 -4 0 -10 -2 43 -4 -6 34
    -8 -11 -2 -1 -13 -7 -2 -4 -1 -3 -23 16 44 -8 0 -1
    -5 0 9 -4 10 -1 2 0 0 0 -6 2 12 -10 -7 -9
    -12 4 -2 0 7 5 -8 7 0 4 -4 16 22 1 0 -16
    -4 2 0 1 16 -2 6 0 4 0 0 -7 13 0 -12 0
    -20 5 -2 -1 13 -3 -3 2 -1 -7 0 16 22 3 7 -5
    2 8 14 -2 7 -1 4 0 1 1 -4 -2 6 -9 -29 -4
    -6 7 -1 0 7 9 -14 8 0 2 -12 13 17 0 0 -8
    -18 11 -3 -6 26 0 -6 0 26 -35 -12 2 -23 12 16 -41
    5 -2 -1 0 0 -16 -4 -40 0 -4 11 10 -7 24 11 -9
    20 -12 -4 14 3 0 27 0 3 25 38 -9 -20 24 -2 -22
    -13 21 0 0 -3 -2 13 33 0 -4 -23 -16 -32 1 -33 -45
    -30 0 8 -8 4 0 -17 0 0 -26 -14 -1 -8 -16 23 -6
    -17 3 -1 0 10 3 7 -19 0 -2 16 6 -4 3 -2 2
    6 -3 13 -11 -29 0 13 0 -5 -9 13 1 8 1 -10 -5
    -18 -10 -1 0 -2 -1 -26 3 0 3 -22 2 0 1 6 15
    -12 0 -4 43 -11 0 -2 0 -22 8 -9 1 8 13 16 38
    -10 9 0 0 -17 10 19 3 0 1 6 -1 19 -5 -2 -31
    -66 1 25 -44 21 1 7 0 -26 18 5 -9 41 -27 17 -33
    40 -14 0 -1 -79 38 58 8 0 83 19 -60 27 18 -9 69
    32 17 13 69 -11 1 11 0 -15 2 6 8 29 -11 16 33
    -29 -13 1 1 -2 11 -13 41 0 -7 8 28 18 -5 -21 -41
    13 2 -1 -14 24 -1 -5 0 10 12 -4 5 37 6 2 29
    -5 2 -2 -1 5 1 6 -8 -1 5 -14 21 40 6 -3 0
    22 -1 -16 1 38 -1 -2 0 37 22 6 5 -6 8 18 0
    -16 9 -1 -1 29 -13 11 -17 -1 -5 0 9 0 24 -3 -1
    12 -1 -19 -11 33 -1 -5 0 18 20 -3 1 39 17 25 23
    -14 5 -2 -1 9 -10 14 -17 0 0 -7 23 32 12 1 -2
    17 0 13 -16 36 -1 10 0 24 4 10 10 33 5 1 20
    -11 11 -2 -1 10 6 0 8 -1 9 -6 27 34 1 -4 -1
    -5 29 -3 43 3 0 5 0 15 10 -2 -3 -23 5 -17 6
    12 2 0 0 -14 -8 8 3 0 -14 -20 12 -13 1 13 -10
    0 -7 -2 0 -17 0 43 0 -19 5 17 -16 31 -12 -9 -10
    20 -14 0 -1 -6 12 4 -3 0 -11 7 5 20 13 -16 -4
    -6 6 2 17 -5 0 5 0 -12 10 0 4 9 -10 -29 -14
    10 -6 0 0 -14 28 -12 16 0 0 25 12 16 19 -12 -26
    -11 10 26 1 -7 0 30 0 6 12 17 12 -6 -8 5 1
    32 13 0 0 18 12 1 15 0 9 15 8 -20 -3 -52 -22
    10 -7 11 13 -12 0 -8 0 -18 -4 8 4 -2 -4 3 -4
    14 35 0 0 14 27 22 12 0 -6 -7 20 -7 -11 16 -28
    3 15 12 4 7 0 -24 0 -4 6 3 -32 14 10 -1 5
    -12 6 0 0 0 -2 20 -7 0 -12 8 11 14 15 2 17
    0 -12 -3 -2 15 0 26 0 3 3 -3 -10 -6 1 -7 -25
    -11 0 0 0 20 -13 -3 -11 0 -12 -7 -2 -12 3 -2 -2
    -1 -15 0 -15 -8 0 -15 0 -6 13 -18 -11 -9 -25 -23 -4
    -8 10 0 0 15 -6 -2 -35 0 -6 -1 1 -19 -8 -5 -5
    -20 8 -10 -3 -3 0 -15 0 -2 -18 -4 6 -6 0 25 -3
    4 11 -1 0 -1 4 23 -26 0 1 -11 12 -19 11 -1 22
    -24 14 -59 37 -13 -1 0 0 -14 105 -35 -14 49 -2 -36 29
    -29 -11 -1 0 -10 -23 20 -4 0 -38 -17 -17 75 -13 -33 -9
    77 66 18 198 -58 1 -86 0 -72 -2 -133 -75 -56 55 -209 148
    -4 -19 1 1 -57 -10 -152 4 0 -30 -105 -48 248 -115 30 -22
    96 77 69 142 -44 1 -1 0 -61 -29 -19 -49 -45 9 -72 111
    -1 1 0 1 -42 37 -55 10 0 15 -42 -30 184 -58 20 -24
    -44 -29 -7 6 -51 0 -6 0 -43 -3 -46 16 25 24 -26 10
    18 -16 0 0 -22 0 -4 1 0 10 -14 -30 11 -21 -27 20
    0 17 39 3 2 0 -11 0 7 -4 24 7 11 -11 -8 8
    54 20 0 0 -5 4 -2 26 0 20 -4 19 20 29 36 29
    -8 10 -27 -4 -9 0 -20 0 -12 -3 -11 -2 -7 -8 13 -18
    5 -24 0 0 7 13 26 -18 0 17 -21 -23 -16 21 -28 -16
    11 14 0 -8 10 0 3 0 -9 18 -10 -7 4 32 49 -22
    -15 -5 -1 0 -14 0 4 -22 0 -5 6 1 9 -17 6 -30
    -10 -22 20 -32 18 0 19 0 27 -17 -7 1 -2 -31 4 -12
    3 9 -1 0 -24 3 23 -9 0 26 0 21 -5 10 9 5
    -1 14 -7 12 4 -1 9 0 5 9 16 -11 -5 -14 -11 11
    12 -9 -1 0 -7 -8 -18 -28 0 -5 -27 -13 22 13 25 28
    31 -1 22 6 4 0 -38 0 18 11 -18 25 23 -25 17 8
    29 4 0 0 -7 1 6 7 0 16 -15 -8 3 -9 19 -8
    -20 -15 -4 -8 6 0 -2 0 -4 16 -19 -1 4 -28 -59 -24
    45 -22 0 0 -15 -17 -52 15 0 28 -22 -31 18 28 21 11
    -15 -19 -9 -17 -46 0 -20 0 -42 -16 -24 11 -7 -18 -9 23
    -4 -3 -1 0 -4 -11 -17 4 0 2 -5 -32 -22 -10 -41 31
    -21 -30 -17 -30 -31 0 15 0 -7 -7 -29 21 5 -1 -14 -16
    -3 15 0 0 27 -12 -5 -3 0 14 -18 -16 -28 -3 -47 17
    6 7 18 5 -20 -1 34 0 -29 -41 -6 56 17 32 -9 -34
    41 6 0 0 -3 8 10 46 0 33 8 13 -15 -23 -26 -51
    -2 8 9 -26 -58 0 23 0 -27 -46 -23 55 20 0 -21 7
    -11 -8 0 0 -23 12 -40 2 0 16 11 -19 -5 -23 -33 28
    12 -7 6 17 -28 0 38 0 -22 10 33 -16 43 2 -16 31
    -2 -13 0 0 -13 4 4 32 0 -16 24 0 27 -15 12 16
    -25 -31 -19 -35 -21 0 -37 0 -8 -32 -51 13 -26 -21 -24 -5
    -6 4 0 0 -16 -9 -22 -29 0 -5 -31 -24 -49 -3 -33 32
    4 20 1 -11 -27 0 -19 0 -23 -42 -40 -12 -18 -21 -29 -2
    -15 -15 0 0 -34 -5 -19 -19 0 -11 -15 -15 -13 -16 -11 47
    -10 1 -3 -5 7 0 -50 0 13 22 -41 30 -1 1 -3 12
    3 32 0 0 1 2 1 42 0 36 8 12 2 26 -1 5
    16 23 -45 -36 22 -1 -53 0 33 5 -4 -41 -101 -42 8 -92
    1 -27 -1 1 -27 -86 2 -57 0 -40 -79 -69 -82 19 -7 -31
    -102 61 -130 77 49 -1 -98 0 40 167 -76 -66 -45 -36 44 -35
    -5 0 0 0 7 -88 59 -207 0 -51 -25 -105 21 -18 -90 -97
    34 18 52 7 72 0 159 0 94 49 163 45 89 48 77 65
    -57 76 -2 -1 136 28 50 21 0 76 154 95 39 66 78 72
    -102 -106 -86 27 50 0 -41 0 52 28 -53 -24 70 -24 28 18
    -86 -109 -1 -1 -41 -87 -91 -82 0 -51 -19 -61 100 -39 -114 -17
    -55 -57 18 -31 34 0 -54 0 35 56 -14 18 20 -30 -76 -69
    55 -87 -1 -1 -29 -15 -84 59 0 0 -22 -11 10 -24 -39 4
    0 -6 39 -2 -16 0 3 0 -31 9 -18 -5 27 -31 -32 -8
    -5 -37 0 0 -34 11 -25 47 0 16 -21 -21 15 0 -15 12
    -16 11 7 -4 15 0 -16 0 -8 6 -6 -10 1 16 -1 0
    -20 -4 0 0 -17 -2 -18 1 0 -25 14 -10 -3 4 -28 -19
    -6 -47 -35 -11 -2 -1 -44 0 18 75 -48 -12 39 -29 -48 68
    -30 -90 0 0 -35 -52 -38 15 0 -17 -56 -29 54 -40 -36 28
    16 3 0 -15 21 -1 -23 0 1 6 -31 1 48 -3 -23 28
    -4 -15 -3 -1 -26 -2 -25 -6 0 1 -29 14 42 -10 -20 -8
    12 -14 -7 49 -26 0 11 0 -19 5 16 9 54 -40 -24 35
    36 -57 -1 0 33 -30 -39 83 0 4 -51 -2 18 -19 -22 -56
    48 -9 25 36 -106 1 54 0 -21 69 31 -84 -120 43 -159 -65
    96 5 0 -2 51 -58 -74 -40 0 -65 -14 -97 -49 -46 62 49
    57 34 -18 -19 3 0 -19 0 -13 -75 4 -37 52 26 0 28
    28 -67 -1 -1 -5 -61 -19 -6 0 -23 1 -40 -8 -14 43 -13
    18 36 1 7 0 0 -37 0 -15 -67 -12 -30 79 83 -31 62
    18 -83 -2 -1 -41 -58 -36 -17 0 -15 -20 -25 33 20 72 -3
    4 20 32 114 -1 -2 106 0 36 63 105 26 -58 -107 98 -268
    -92 120 -1 0 133 50 46 82 0 -1 101 33 -45 -37 -21 -58
    4 42 -15 58 -3 -1 -45 0 2 -6 -32 -7 85 56 0 55
    -18 11 -3 0 -53 23 21 -10 0 3 -12 12 88 -17 40 13
    -9 -23 4 14 12 0 -40 0 12 26 -19 -21 -8 26 -46 0
    13 -1 0 0 -2 10 -30 -46 0 -16 -27 4 18 2 1 -8
    20 1 8 35 -4 0 -183 0 11 -10 -139 -31 21 48 -146 56
    71 9 -1 0 -1 -62 -106 30 0 -34 -56 -25 38 1 -27 14
    -5 -33 -22 -12 25 0 194 0 22 -5 179 -12 -25 -38 143 -40
    -94 44 0 0 76 -15 85 0 0 -5 83 31 -88 -35 -2 15
    16 -35 34 -1 -27 -2 28 0 -33 -66 1 -3 3 59 -4 -17
    35 11 -2 -1 -40 17 -35 -3 0 -15 6 7 -67 -70 -60 -65
    80 67 22 25 -14 -1 193 0 -24 17 179 -24 51 37 191 19
    -36 -43 -1 0 -11 -12 140 -32 0 -20 59 -5 -117 155 21 9
    -99 -200 -151 -68 -6 0 -48 0 30 48 -69 9 62 119 40 42
    -70 -113 -1 -1 -11 -138 -70 -5 0 -69 -9 -2 1 42 -11 106
    -44 -15 37 7 50 -1 -9 0 8 -139 5 -17 108 33 -70 151
    -86 -72 -2 0 26 8 -64 9 0 17 -14 73 57 -82 22 71
    38 69 22 141 -72 -1 -49 0 -53 47 -60 48 28 -27 -31 -48
    90 91 -2 0 -44 37 46 4 -1 47 1 -52 72 66 -32 -63
    -56 65 -175 53 25 0 -53 0 53 147 -110 -65 129 -71 -28 89
    16 -65 -1 0 41 -157 -59 -27 0 -81 -27 -16 166 10 -54 26
    -74 -135 -47 -18 -8 0 5 0 -3 16 -47 22 -58 21 -90 -16
    49 44 -1 -1 -14 56 96 74 0 -11 20 -20 -25 43 -51 -1
    70 46 85 -12 49 -1 79 0 45 -63 46 50 30 54 -61 -16
    -136 8 -1 -1 73 24 -43 88 0 56 -17 61 22 2 29 -82
    -2 44 52 7 29 -1 58 0 -17 -12 50 -102 8 -67 -55 -27
    -59 -54 0 -1 -21 -10 -74 85 0 -126 -3 -57 27 -139 -89 -108
    124 40 134 -19 71 -1 270 0 95 -78 274 70 70 -29 27 -23
    -97 62 -1 0 114 91 -6 108 0 65 136 66 0 -36 -25 -48
    12 -8 10 -29 25 -1 -17 0 7 -11 -14 -8 44 -20 -21 20
    -3 -5 -2 0 -4 -2 -6 4 -1 4 -25 15 29 -2 -19 -1
    2 -20 -6 16 -41 0 6 0 -25 21 -18 -25 26 -23 9 32
    -56 5 0 0 -59 -3 -35 1 0 -35 12 -18 -11 -59 -34 -38
    -39 -72 13 -115 115 0 -51 0 45 -27 -24 -33 -93 -57 63 -135
    -43 -21 1 0 -28 -38 39 -22 0 11 -30 0 -136 40 -83 -109
    -50 -12 -28 37 48 0 -3 0 22 76 16 -16 79 -40 70 19
    -32 54 1 -1 26 -22 93 -36 -1 -5 87 33 5 41 -34 -43
    -67 -47 -12 9 70 -1 -9 0 33 64 3 -12 90 -72 63 13
    -16 40 1 -1 13 -24 84 -40 -1 8 67 42 -1 68 -69 -32
    88 115 18 107 -140 -1 17 0 -104 31 11 -18 -55 87 -20 -11
    -67 3 -3 0 1 14 -108 18 0 -62 4 -30 39 -89 106 -5
    -17 -1 24 31 93 -1 19 0 67 -35 24 -7 55 50 11 81
    -53 33 -2 0 70 -18 9 -133 0 11 47 62 85 68 48 86
    12 -1 22 9 -2 0 6 0 14 2 38 15 -2 -35 -11 -5
    2 27 0 0 25 40 -14 -23 0 9 -6 18 11 -2 5 -9
    -15 -7 -36 -182 1 0 13 0 -34 -94 8 7 23 -226 35 -103
    -3 -20 0 0 -29 12 22 56 0 8 0 2 -81 18 -22 2
    53 103 33 245 -19 0 -45 0 -29 148 -8 -28 40 302 -14 20
    -19 -77 0 0 -29 -39 -61 -60 0 -15 -9 -44 129 -10 43 -94
    2 36 -17 22 19 -1 25 0 37 109 -27 41 -45 95 -16 -77
    58 23 1 0 -58 42 20 31 0 42 -40 -8 -22 40 -68 -102
    52 21 -32 122 21 0 -29 0 18 50 -11 15 38 97 8 35
    -18 -17 0 0 14 -45 8 -25 0 -1 -3 3 81 -3 34 -63
    15 68 19 85 59 -1 22 0 21 16 74 -42 88 -93 59 30
    -38 -68 0 0 -70 -13 -3 -122 0 -9 16 -101 136 -88 -83 -136
    -44 -9 -5 -50 31 0 -29 0 61 -98 -53 97 55 -114 31 -31
    124 82 -2 1 74 29 46 25 0 70 55 96 -9 81 -29 -17
    22 -30 97 -137 52 -1 2 0 59 -169 -2 82 18 -102 -46 -53
    72 42 -2 0 28 64 -60 37 0 79 23 80 -29 -8 -51 -75
    10 -7 -27 14 62 0 -37 0 -31 -6 -51 -49 -50 89 17 -28
    -64 25 0 0 -36 -9 111 61 0 -35 -34 -88 2 90 10 16
    85 78 1 12 -8 -1 53 0 -9 46 28 -36 53 38 -13 58
    -57 -29 0 0 26 12 -15 -30 0 -46 39 15 47 -19 -67 -32
    -40 34 -2 11 -1 -1 -16 0 -4 50 -7 -53 10 56 17 18
    -35 -36 0 0 0 -5 22 -49 0 7 -33 18 -20 6 -37 89
    70 -102 -16 -51 -96 -1 -72 0 -75 -60 -36 21 -117 -82 -27 -210
    24 33 -1 -1 -42 -33 -65 29 0 -16 25 -45 -104 -62 0 -40
    52 89 -98 34 6 -1 -41 0 2 66 -11 -56 -45 24 7 -48
    -60 -49 -1 1 -48 -92 11 -47 0 -77 -80 -90 -24 4 15 3
    3 43 11 -43 21 0 -38 0 -2 -32 17 -18 144 75 11 200
    -30 -77 -2 0 -9 -3 -93 -24 0 10 -12 53 93 -175 28 68
    9 9 33 17 5 -1 -21 0 -8 -57 2 3 22 0 7 -10
    36 35 -2 0 -35 54 8 9 0 23 7 40 29 -29 15 12
    31 -15 11 21 -2 -1 -24 0 -7 -12 -9 16 53 -30 -14 21
    41 -51 -2 0 31 -32 -39 48 0 -6 -55 -2 -20 -19 -29 -94
    11 26 -50 38 18 -1 20 0 11 22 39 -11 35 30 46 27
    -18 37 -3 -1 -40 8 45 -30 -1 -8 39 -15 9 -40 -6 34
    -72 29 36 -79 66 0 -66 0 -10 -33 -46 25 234 19 26 237
    -12 -167 -2 0 -76 -28 -99 2 0 53 -47 146 153 -97 14 65
    -1 -22 67 24 3 1 7 0 -6 -25 -31 -34 -22 3 -15 -6
    10 22 0 1 -16 -5 18 -35 0 3 -3 10 9 112 68 -45
    -16 26 25 17 2 1 11 0 -7 -15 -15 5 19 -22 3 47
    21 -8 1 1 -4 -16 13 -18 0 -12 -11 11 55 69 61 11
    11 58 34 11 -77 0 -41 0 -31 -17 -36 -9 -52 43 -7 81
    1 -33 0 0 -70 10 -35 -71 0 17 10 -38 84 65 43 46
    44 0 -26 60 -64 0 -34 0 -40 22 -68 -57 -48 18 -146 -13
    60 -62 0 1 24 -119 -70 -15 0 -74 -99 -48 -37 4 17 -27
    -28 -69 1 -43 48 0 -93 0 42 -39 -69 31 34 -79 -8 -6
    24 -38 -1 -1 -77 31 28 32 0 60 -53 2 28 8 -62 10
    66 -51 7 15 15 -1 -67 0 28 -2 -9 21 28 42 -24 -26
    41 -25 0 0 6 25 -5 3 0 8 17 5 -11 4 -7 -151
    -8 -71 2 -51 17 -1 -28 0 11 21 -16 35 19 -59 -27 0
    12 -51 0 0 -79 13 -13 73 0 27 -30 -28 7 -30 -95 -3
    -37 50 -12 82 49 -1 31 0 18 -102 11 9 38 -42 70 72
    30 71 -1 0 65 21 62 -46 0 9 64 81 41 96 27 70
    8 41 26 74 39 -1 28 0 -10 -28 12 -34 9 64 17 54
    -62 13 -1 0 11 17 3 -14 0 -29 -3 7 62 2 26 28
    36 -11 -17 33 -34 -1 -9 0 -49 0 -16 -75 23 -19 -30 39
    -96 7 0 0 -35 -47 -35 -32 0 -85 6 -24 -30 -66 -30 -24
    4 28 -1 81 73 -2 7 0 47 -59 -32 -59 -37 97 -4 42
    -74 39 -2 0 52 8 51 -82 0 -25 -10 50 61 66 57 30
    -47 -71 -56 38 33 0 -10 0 47 -75 -19 -25 51 -61 -38 73
    -25 -12 0 0 26 -50 -20 -70 0 -4 10 -1 66 5 -31 82
    76 19 36 -15 -23 -1 14 0 -7 16 26 -7 107 -4 -16 24
    -9 30 1 0 -2 17 -94 -29 -1 -3 116 39 -16 -53 -34 -10
    43 58 4 6 1 0 14 0 23 15 9 -26 135 -3 18 38
    -4 10 0 0 34 -16 -32 -57 -1 29 105 52 23 11 -3 25
    -83 -95 -57 -59 44 0 -11 0 34 63 -10 26 9 -116 -10 -130
    26 -11 -1 0 32 -24 -7 18 0 -8 -32 7 -130 -21 -61 -15
    -35 -92 9 -126 -6 -1 3 0 -23 -39 6 13 -17 -118 -7 -122
    -12 23 1 0 -44 26 -15 51 -1 -30 9 5 -155 -8 -129 -142
    -17 -44 8 4 64 0 -51 0 22 -14 -62 -40 29 25 -37 68
    -67 -77 0 -1 -33 -39 -21 -36 0 -10 -52 -22 78 -6 -22 46
    -20 -40 22 -8 -1 -1 -15 0 -200 0 -26 -148 9 13 -43 22
    -126 -13 0 0 -87 27 40 53 -1 -149 -13 -4 9 15 36 -8
    37 -43 14 18 -6 -1 -10 0 -8 3 -1 71 -7 58 19 4
    19 27 -1 1 13 15 -14 67 0 -35 57 45 -24 55 -19 -68
    -53 -21 17 -41 29 0 -54 0 -8 -4 -60 9 -53 27 -70 -74
    6 62 1 -1 -23 57 44 6 0 -15 -26 -2 -68 31 15 -33
    -3 58 -71 63 -73 0 1 0 -39 47 -53 -83 -49 64 -118 17
    -16 -23 1 0 32 -76 -24 26 0 -95 -65 -63 -31 12 51 49
    -43 -28 -21 -63 81 -1 -16 0 112 -13 -27 62 -29 -94 20 -107
    101 128 -1 0 151 -12 98 -45 0 32 88 39 -51 152 -61 24
    38 40 27 -26 -64 -1 -6 0 -36 59 3 37 -19 -9 -18 5
    -73 10 -1 -1 -38 20 -44 -36 0 -2 33 -17 -21 -85 -3 6
    4 19 -17 20 5 -1 13 0 3 23 11 22 53 5 3 0
    1 20 -2 0 -20 25 16 29 0 4 16 -6 35 -32 -31 -12
    -3 -10 -5 4 -1 0 4 0 -12 23 2 -8 -20 16 -11 -2
    6 7 0 0 19 8 1 -2 0 -15 -15 -1 -13 15 3 13
    40 60 59 35 5 0 -46 0 -7 -105 14 -5 71 19 55 12
    13 24 -2 1 -59 43 -22 -46 -1 25 36 8 75 -47 44 -18
    -19 11 18 20 -13 0 62 0 -13 -12 93 -1 -7 -20 -30 -29
    -84 -28 1 -1 47 9 -47 -20 0 -10 27 42 -36 -46 49 -30
    -46 -19 61 -69 54 0 -7 0 20 -60 4 85 -3 -54 14 -104
    94 28 0 0 72 54 41 158 0 55 9 89 -76 89 -40 -92
    67 59 -49 45 -72 -2 -33 0 -34 177 -42 1 93 30 -79 69
    -10 -69 -1 0 -27 -22 -95 5 0 -7 -70 -37 125 -44 -54 -12
    -32 17 -108 -68 64 -1 -46 0 24 24 -56 1 -47 -51 -12 -81
    95 8 0 0 23 -57 83 155 0 -37 -91 -54 -79 106 -23 -62
    48 27 3 64 37 -1 5 0 31 -22 -15 -32 2 57 -53 35
    -78 13 -1 0 42 -17 1 -49 0 -22 -1 27 59 25 23 23
    -51 -64 -46 -14 -18 0 3 0 2 -53 -29 -4 -17 35 10 -10
    0 46 0 0 17 -42 5 5 0 -50 72 -11 -35 -6 4 83
    -18 -68 -10 -11 92 -1 6 0 77 -35 -19 -29 -10 10 12 63
    -155 1 -4 0 28 -52 -34 -228 -1 -17 -16 10 42 30 81 61
    23 0 57 50 0 73 54 58 55 54 56 31 83 56 0 35
    -251 0 -182 144 0 93 -169 -116 -168 101 -130 -251 133 -137 0 -227
    -221 0 -120 186 0 104 -182 -41 -177 153 -59 -277 123 -73 0 -254
    197 0 179 -311 0 -212 189 221 189 -340 205 199 -173 198 0 195
    -75 0 -49 432 0 376 -175 -94 -168 417 -79 -185 375 -73 0 -190
    32 0 87 -212 0 26 72 79 73 -62 81 58 46 82 0 60
    0 0 0 0 0 1 0 0 0 -1 0 0 1 0 0 0
    423 0 399 -184 0 -295 403 411 403 -255 407 411 -249 405 0 407
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    42 0 82 -269 0 -57 79 89 79 -139 87 62 -10 85 0 67
    -393 0 -297 470 0 393 -335 -300 -333 466 -301 -366 402 -301 0 -358
    443 0 426 -78 0 -135 431 393 430 -158 404 443 -69 410 0 439
    73 0 35 -170 0 -60 58 41 58 -166 37 75 31 35 0 71
    15 0 71 37 0 180 58 40 58 130 48 53 161 52 0 51
    -166 0 -264 457 0 380 -222 -209 -223 406 -218 -209 411 -225 0 -212
    367 0 359 -48 0 -255 362 329 362 -170 339 371 -113 344 0 368
    -80 0 106 149 0 249 33 57 35 213 77 21 224 84 0 21
    237 0 153 -188 0 -314 190 223 190 -278 205 196 -268 191 0 193
    107 0 72 -18 0 -248 94 131 94 -172 112 82 -183 103 0 84
    1 0 1 0 0 1 1 0 1 -1 0 1 1 0 0 1
    -2 0 -1 0 0 0 -1 -1 -1 0 -1 -1 1 -1 0 -1
    126 0 117 -142 0 -261 129 163 129 -245 147 104 -187 140 0 110
    133 0 82 -190 0 -183 102 105 102 -263 94 119 -96 90 0 115
    315 0 278 -143 0 -204 291 290 291 -226 283 306 -152 280 0 302
    223 0 156 -333 0 -338 196 242 196 -385 218 203 -295 203 0 203
    -1 0 -1 0 0 0 -1 0 -1 0 0 -1 0 0 0 -1
    75 0 69 -260 0 -27 78 68 77 -170 67 88 30 67 0 86
    250 0 240 70 0 -161 244 227 243 -41 231 248 -41 233 0 246
    77 0 89 -280 0 77 96 75 95 -103 79 103 92 81 0 100
    -10 0 84 112 0 99 36 93 38 126 92 11 80 90 0 14
    265 0 237 -164 0 -127 250 242 250 -170 239 255 -89 239 0 256
    -156 0 -227 261 0 189 -171 -148 -170 208 -165 -224 235 -177 0 -209
    -161 0 -167 160 0 168 -150 -120 -149 161 -132 -153 196 -140 0 -148
    12 102 -429 -448 0 0 -320 -276 639 -499 0 0 439 -405 -331 -322
    -338 -120 -330 -319 525 -566 -336 -161 -343 -417 438 -198 -334 -186 0 0
    -340 -392
  # What a fresh layout of a function would gain, and how much less its repaired counts do.
  forecast: |
    176 126 -77 63 187 -29 -68 233 232 300 -56 -26 354 274 -32 193
    182 207 -98 158 194 15 295 156 -174 218 194 248 186 152 145 -266
    -236 -24 191 -269 -24 331 133 39 -107 -100 472 -28 -120 -63 -44 166
    -56 74 129 -42 -210 298 -66 -20 374 -53 -174 -55 -41 119 13 162
    -455 -28 150 -973 115 258 99 156 71 4 226 43 -2 -46 -107 198
    46 121 55 74 -445 89 15 34 338 65 -328 -3 197 120 -92 -134
    244 -39 -42 192 32 132 59 76 32 168 -54 76 153 232 -94 107
    -34 62 -102 159 191 146 132 27 62 105 125 102 103 1 138 -166
    233 -245 -98 327 56 5 -93 200 144 185 75 -94 258 26 -10 184
    416 224 234 -90 153 26 270 175 149 -145 344 116 -15 218 199 -234
    -18 -97 30 -282 -120 -340 187 -418 -23 -114 -217 -15 1 -398 -3 -367
    -2 -144 249 -356 -97 -379 -111 -41 -329 -150 -155 -171 -204 -213 -245 335
    -40 -124 -2 -263 -118 -335 127 -204 -27 -39 -202 -54 45 -318 -57 -194
    133 -107 318 -265 -139 -266 -131 -8 -286 -251 -62 -240 -125 -185 -214 194
    -80 -43 -33 -172 -213 -340 189 -166 -31 -50 40 -43 62 -161 11 -42
    36 -121 50 -151 64 -111 -87 66 -221 -92 61 -74 132 -5 -138 94
    -187 14 141 -2 -146 -278 75 16 70 -208 148 41 148 -51 -84 -113
    -129 -164 77 -204 -24 -270 22 -152 -10 -131 30 -43 -119 -149 145 113
    -63 -109 109 -21 -83 -306 -85 -61 69 -21 111 -25 22 -118 -10 -27
    -47 -78 -51 42 -143 -104 -53 -1 -70 -86 76 -136 -53 10 -41 -53
    -59 17 148 40 -106 -208 63 127 19 -20 122 -88 -62 171 -97 -10
    -39 127 -59 24 80 -56 -113 24 199 66 22 192 2 22 -379 -27
    -31 -41 165 57 -11 -204 -177 181 40 84 99 -73 104 14 65 108
    10 171 -220 -42 -91 -168 -152 45 106 -94 -64 -23 136 88 -522 -102
    27 -71 4 -113 -16 -258 39 -86 -36 9 34 -71 -7 21 27 -174
    105 93 49 -62 -303 -138 -140 78 27 162 -161 151 -137 32 209 1
    142 186 -28 91 37 385 -747 -34 101 121 93 -119 113 91 13 -96
    11 125 -43 -10 25 183 43 -48 90 83 142 378 108 -206 237 58
    156 17 20 325 -36 70 -197 -16 21 110 131 -99 47 89 -54 29
    -183 90 -283 -45 -8 -129 21 -96 11 105 -20 190 11 128 -205 190
    -16 -95 48 -18 -158 -139 -98 28 41 81 -48 23 126 -68 -6 -22
    3 -77 60 -79 23 -112 2 87 -32 -193 38 -96 109 -107 -148 1
    43 23 89 -252 31 -253 3 66 -30 -37 67 -50 -131 -105 6 112
    4 8 157 107 -77 -159 76 3 89 -63 -18 -159 -6 130 -68 72
    108 180 183 -358 148 -109 -66 88 14 -20 6 -40 -157 -152 3 90
    15 -151 16 203 67 -38 100 -14 60 32 74 -206 -52 45 -86 42
    17 39 18 -186 -48 -17 -76 57 0 48 68 -64 61 131 21 105
    -26 59 -241 60 17 7 19 -42 139 -88 2 165 114 -68 263 40
    69 86 -64 46 -356 -55 -127 248 -44 118 63 104 -123 159 -95 129
    -217 98 96 -313 52 -159 107 -7 110 106 -80 266 46 287 -210 113
    133 30 -218 15 -235 -36 362 -142 83 48 90 37 72 -114 54 14
    354 -257 187 35 63 171 51 1 61 -240 164 -6 14 -330 106 15
    53 -188 18 -32 85 -40 134 0 46 55 -76 -15 69 -259 71 195
    -101 76 -137 104 -142 -104 161 103 140 88 61 -302 -8 -25 59 25
    -226 71 24 137 -56 65 21 -28 47 5 -107 -22 20 38 1 147
    198 66 219 -12 -36 112 -201 92 -126 -3 -16 31 100 -241 13 98
    7 138 129 57 168 167 -266 46 156 50 51 -68 164 51 -13 10
    113 74 -157 212 -194 191 20 138 14 -95 -56 -172 -18 -117 139 163
    155 245 -180 212 -153 -62 148 271 19 133 198 250 130 -34 308 334
    -7 74 -371 -121 -28 -23 112 161 -577 331 66 47 -126 67 217 90
    -5 -3 -209 -3 -83 -13 43 98 -275 72 172 82 8 15 92 183
    0 -96 -66 137 -66 10 -113 -2 216 -134 -44 43 78 -91 -146 -96
    368 364 -834 59 -251 63 699 422 -945 938 508 500 259 -65 735 820
    183 185 109 149 -37 22 -145 162 103 -20 204 86 281 -33 139 245
    20 210 523 332 344 -84 -114 41 451 -256 85 74 406 13 -62 3
    23 -28 -778 -342 -457 -38 228 229 -627 167 -104 208 -131 49 156 294
    43 205 29 233 -103 0 77 133 250 67 183 101 200 -99 125 84
    37 113 -151 87 -238 -69 -23 18 64 -28 -78 132 12 -22 41 66
    165 67 43 28 -24 25 -28 211 -104 94 68 108 119 -81 140 104
    -121 -174 117 15 113 -62 -219 -242 408 -717 -117 -174 -67 46 -108 -200
    -95 -16 16 23 20 -66 -10 -5 -95 -105 -93 -88 -2 -25 -69 -102
    170 108 -304 -14 -175 -92 162 184 40 -18 48 84 39 -14 64 202
    372 441 206 210 180 17 250 292 66 367 324 406 427 36 400 222
    -24 -36 26 90 -70 22 70 -3 -69 51 55 -34 -19 32 25 -24
    94 77 224 84 43 42 -53 113 253 -46 89 34 155 55 160 167
    192 126 67 -14 -77 -73 126 207 27 -47 -89 164 177 23 260 278
    134 152 131 210 10 -51 161 75 204 -57 108 53 110 -42 121 164
    34 100 -416 -333 -262 -83 261 181 -419 121 -97 182 -45 31 273 369
    325 368 136 374 108 -84 16 229 33 235 274 310 297 -1 322 270
    191 281 -82 325 5 15 203 220 -118 266 284 332 285 -89 254 283
    85 141 371 294 280 -82 -108 -50 392 38 85 -22 191 -99 -51 -56
    207 105 92 123 -58 -74 122 140 -6 69 180 224 43 12 254 259
    80 82 -53 68 -33 -48 62 86 48 -96 -87 27 120 -37 111 -34
    -231 -153 247 -30 113 9 -587 -142 329 -884 -161 -222 -73 -61 -181 -220
    216 169 57 216 239 -2 218 133 8 244 304 289 213 -66 185 289
    240 181 25 227 19 -21 94 157 -286 55 106 239 252 26 223 129
    280 177 355 335 190 85 24 219 161 44 175 240 356 80 241 237
    109 100 149 163 81 -19 -190 91 61 -173 -46 157 126 -91 80 162
    113 134 186 252 254 11 228 38 278 180 179 143 117 -37 -30 78
    213 333 475 249 205 34 159 277 221 104 257 230 273 17 245 296
    -107 -246 51 -235 192 -74 -179 -152 27 -146 -468 -289 -140 -87 -126 -50
    -253 -121 -137 -219 -128 -263 393 -540 26 -282 224 -540 -80 -72 -392 -220
    -237 -187 361 -382 -650 -154 -238 -345 -271 -298 -38 -301 51 -8 -330 -177
    -303 -196
  # The odds that a function match is right.
  matches: |
    -41 309 -175 -49 -57 -50 0 -58 165 -55 398 -37 -137 -246 325 -139
    -111 -54 -94 107 277 -109 38 164 -287 -47 -151 -70 -156 -102 -237 -236
    40 -63 105 -68 -138 -3 -127 -41 -62 -71 90 17 22 59 14 28
    19 -11 25 39 -44 104 -298 42 29 18 -64 49 -23 -42 -9 41
    -324 217 84 29 112 94 19 46 -69 -49 89 59 -39 -73 -1 22
    102 67 -36 185 96 14 -136 33 160 27 -48 14 -105 -133 107 -59
    102 4 31 59 -246 151 217 137 -242 92 151 45 108 80 -99 111
    -23 34 -87 -4 -85 31 25 48 133 100 28 151 -90 -42 155 24
    130 -101 62 -51 -77 331 116 162 -278 134 70 -85 146 124 -76 279
    204 91 -3 -315 -71 102 200 -101 330 95 167 212 -136 211 422 250
    138 180 74 -1 327 -131 -244 -60 225 -70 14 9 7 -55 72 -96
    -13 55 34 -139 46 24 275 -171 -39 -32 -148 -2 23 81 -133 77
    -254 -147 34 -37 -385 38 40 37 -43 18 186 -44 61 -68 -4 -6
    77 76 49 -72 -69 -93 -1230 135 -41 -89 -103 2 -125 -141 -41 0
    8 148 -94 -2 34 -14 168 -161 77 -117 -5 -27 -14 -35 45 16
    -70 -164 -84 -110 -28 0 136 -13 -32 -22 -27 -26 -20 23 30 -13
    -98 -361 163 -17 97 -64 198 258 239 50 -148 46 303 183 -354 256
    81 100 -23 -352 -164 63 -407 -194 394 156 74 129 67 99 357 289
    -39 -90 126 -6 -213 -112 -398 95 1 196 23 -32 116 139 -8 236
    135 75 -82 243 -148 207 35 34 -71 122 62 104 210 238 -189 98
    -25 103 183 -31 207 -223 -83 128 -17 102 -246 -88 53 137 -9 -14
    128 125 42 201 37 212 13 -66 -84 207 123 159 252 125 -28 225
    186 65 95 -72 213 -111 -145 131 -230 187 -225 -70 153 113 156 108
    159 126 -32 18 133 63 11 -115 -77 94 45 96 259 150 -111 164
    119 96 -100 -88 -38 -47 -530 -66 42 11 83 -79 -66 59 102 11
    82 -71 -49 146 -200 -61 371 140 -18 96 46 12 -116 -2 118 18
    16 -66 -70 -61 144 36 -385 -150 139 -23 66 -20 -79 -210 178 -94
    -57 5 -17 -387 125 -198 -62 -403 -44 -25 -27 -127 -150 -81 -156 -168
    -5 21 -17 -17 -71 333 -229 64 525 81 133 -74 -56 -377 55 12
    -14 100 -44 -5 58 -32 -57 -289 373 -66 -115 83 -11 55 -390 43
    55 -47 -21 6 -631 -366 353 -37 11 -43 370 24 9 -83 15 -105
    -128 -154 -23 -798 110 -42 -155 182 -448 -62 -28 -94 27 -138 -286 -21
    27 158 98 22 -233 200 35 130 80 106 12 -50 -17 114 121 1
    133 212 -41 155 193 163 -45 238 190 42 -28 -64 205 93 251 83
    59 -120 132 -68 219 337 443 98 122 130 -314 -44 -33 -219 -164 139
    213 -104 54 -19 61 169 62 229 88 167 116 44 -138 190 -152 204
    -169 -105 -138 207 -20 -131 7 67 -13 -8 -70 -81 58 -84 -46 9
    510 128 76 -152 56 87 70 61 375 -36 79 -32 114 20 195 34
    439 -48 -425 3 -387 -426 118 105 283 83 -535 58 -101 10 -554 -458
    -282 65 61 -44 62 67 111 163 -218 171 68 24 102 -12 106 134
    62 6 -58 76 -78 -47 10 -52 7 -22 88 -40 -62 15 78 2
    612 -690 -740 636 -348 -681 -505 -566 312 -652 -512 -11 -525 -96 -553 -599
    -69 283 450 -338 353 530 378 354 -38 414 457 -15 484 -85 533 528
    -118 -477 -570 386 -486 -605 -363 -366 77 -397 -518 -102 -604 53 -539 -643
    -365 96 38 -21 132 165 85 -9 -221 92 67 -39 77 -15 82 127
    38 750 662 -598 619 777 560 589 -51 595 629 -19 498 -98 697 548
    -91 145 156 97 11 53 155 164 5 82 95 -45 130 32 48 86
    -156 -578 -376 684 -97 -388 -451 -298 -205 -655 -352 -96 -607 -71 -378 -317
    -21 71 -18 75 0 -63 -5 74 -76 71 35 47 -62 -19 65 35
    -262 73 81 79 153 116 -11 110 -236 82 146 -24 -79 57 181 28
    -133 176 226 -85 188 271 201 160 -148 216 290 -42 243 21 177 295
    219 -80 -356 64 -349 -291 165 199 183 -37 -349 44 8 -140 -390 -417
    -76 71 182 102 108 235 21 -59 -25 -23 130 -46 90 -75 151 223
    -147 85 65 -18 -57 128 52 106 -201 137 146 -69 171 -45 82 136
    -512 88 102 49 40 -59 106 55 -273 -8 41 -7 129 11 -55 -22
    -58 -50 -41 -70 20 -38 38 69 27 80 13 32 -90 69 -88 19
    -25 -174 -599 358 -630 -590 -235 -220 152 -203 -611 -33 -170 -93 -592 -518
    0 184 -174 -21 -194 -218 241 210 20 132 -220 31 80 -53 -174 -240
    129 94 157 -23 76 125 37 198 -4 193 67 -30 180 -78 23 -3
    1087 -511 -219 326 -16 -248 -489 -478 893 -501 -127 -31 -514 47 -269 -227
    -23 45 -195 -75 -308 -293 0 2 60 24 -414 -79 56 -27 -353 -286
    -502 487 438 -474 437 459 495 515 -326 478 584 -23 411 10 469 570
    -12 111 143 4 131 124 85 14 -46 116 66 20 121 16 117 12
    80 -5 100 103 -78 123 78 4 -59 112 99 -68 26 32 31 46
    -59 21 115 77 90 144 -23 61 -25 77 121 -72 103 51 109 142
    80 369 127 -316 147 123 451 422 -68 405 86 11 456 38 215 193
    287 203 193 79 20 74 206 103 187 102 76 -70 121 -49 54 119
    -239 650 722 -574 750 645 531 511 -210 681 716 28 605 40 643 754
    21 278 161 -22 178 166 119 143 -143 264 210 29 181 -1 251 161
    10 86 -1212 -858 346 -287 510 -512 -423 443 501 -354 560 -688 412 -205
    349 -182 -748 -984 395 -390 565 -542 31 87 411 -316 -62 -66 465 -462
    532 -438
