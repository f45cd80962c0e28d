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

# The trainer writes all that follows, from pairs of: brotli clang cmark duckdb janet jq leveldb lmdb lua luau pcre2 postgres pugixml pulldown python quickjs re2 ripgrep sqlite toml treesitter webp zstd.

# The expected loss is the functions' forecast to this power, times a factor that goes from this scale to 1 as it rises.
calibration: { power: 1.15, scale: 1.6 }

# Weights in thousandths, layer by layer: the biases, then a row for each input.
networks:
  # The odds of a doubtful branch's taken edge, and their expected error, in a profile of branches.
  branches: |
    -5 39 8 -23 17 3 8 -25 -3 46 -5 -17 47 0 -15 -21
    -9 10 1 -18 -31 -31 -30 -75 -17 22 27 12 -3 -77 -42 9
    34 -95 26 -42 48 -111 29 84 9 4 -1 89 61 0 99 -76
    107 33 109 11 -70 215 -3 25 -31 2 -156 24 -124 -70 -74 -75
    0 54 17 21 17 -31 23 12 -19 50 -2 8 37 0 72 37
    108 -34 21 7 -11 122 -29 -37 -71 52 4 -13 -16 -98 11 29
    -29 34 20 -21 12 -27 90 -1 -32 8 -3 -14 31 0 -3 -31
    59 -47 71 -68 -65 54 -90 -22 -47 92 14 -23 -88 -36 -36 -22
    44 -11 -27 5 46 -20 -44 -62 40 -11 9 75 107 0 42 -24
    40 132 83 -1 26 -84 35 93 150 -73 -70 52 -14 119 88 14
    -4 -10 85 23 25 9 49 -5 55 -34 34 1 -12 0 24 2
    23 -25 16 5 -15 -27 29 30 25 -10 0 -26 -4 11 0 11
    35 -16 18 98 -14 22 -3 16 34 -24 -51 -21 18 0 -3 -9
    21 -43 16 -25 -5 -28 -15 -11 77 -67 50 -20 -71 -40 22 -23
    -58 32 97 -26 -4 19 -59 -59 -30 -22 -42 6 30 0 -16 28
    -1 6 -57 -29 13 -38 54 12 47 14 -38 17 13 -17 55 8
    28 39 -40 60 16 0 -104 -39 -8 -13 -40 6 66 0 14 76
    -109 40 -61 21 22 -100 -29 5 17 -61 1 -2 -23 61 56 54
    53 -5 52 71 29 -2 -39 -41 20 -21 -51 35 87 0 7 47
    -51 124 24 8 21 -4 19 57 70 -84 -79 29 -2 70 -11 38
    25 -6 16 -4 45 -23 7 -46 28 72 -22 -5 23 0 14 0
    -26 33 14 17 -43 -33 -48 -76 -31 -2 27 31 -29 -102 -28 16
    211 -28 -48 -52 3 -21 -19 41 60 41 60 -15 28 0 0 13
    -26 48 -20 6 49 19 -27 -2 -11 -1 4 -20 52 18 -48 57
    241 -44 -18 -89 -6 -50 -53 9 88 97 69 -43 38 0 -38 -27
    15 72 13 -46 89 -16 -7 -83 3 14 119 -30 64 -30 -54 54
    86 -68 -56 -99 -47 -107 -17 -3 149 84 63 -60 110 0 -72 -109
    22 69 -9 -44 141 -18 10 -101 53 39 81 -57 95 -63 -36 112
    255 -39 -41 -62 32 -26 -23 33 59 77 75 7 4 0 36 41
    -30 44 -1 36 49 -16 -50 -28 10 -28 -2 6 1 -38 -77 43
    42 22 32 14 0 -16 -2 20 3 8 -31 -4 -2 0 7 35
    -38 34 -4 7 16 19 12 6 7 23 10 -24 37 -5 -2 61
    39 -33 57 35 -2 25 -29 17 65 3 -38 -23 -23 0 28 24
    -10 18 -22 45 24 -10 48 20 18 -32 16 -19 -3 -2 -13 35
    -35 29 9 -42 39 -5 5 -25 -21 69 15 3 38 0 2 -3
    0 31 -11 4 -36 -6 -23 -63 -43 33 29 30 13 -62 -34 5
    75 -45 56 69 20 -10 -14 -9 94 14 -46 -13 -16 0 57 89
    -32 49 -17 93 31 -8 7 23 0 -25 27 -18 2 10 -8 91
    27 30 38 34 1 -34 44 28 -4 -20 -62 -41 4 0 3 123
    -105 13 -16 75 19 18 30 -9 -68 26 45 -38 8 13 -4 76
    22 13 28 0 21 19 -61 15 6 13 -11 -12 42 0 5 15
    -40 25 -31 11 -12 3 -1 -38 15 -27 8 9 5 -17 -29 57
    -39 23 40 34 47 50 -81 4 61 93 -79 -32 76 0 54 107
    -206 148 -106 93 0 -80 -13 -65 -40 -77 36 -3 -2 -40 -104 145
    36 -10 25 9 24 -6 -32 -10 23 10 -27 -2 15 0 -4 -6
    -34 8 -1 -4 -36 -20 -31 -37 -10 -20 -12 13 -11 -21 -18 44
    -43 -160 43 63 109 -182 -20 -95 91 94 -97 87 67 0 142 139
    -165 186 -15 174 -23 -59 -85 -2 -53 -78 -17 60 31 -8 -29 77
    46 -16 34 23 32 -18 -44 -10 19 1 -25 11 8 0 8 15
    -38 2 -20 14 -31 1 -29 -29 -17 -9 -3 27 -13 -15 -6 27
    -29 -40 17 -44 -35 -22 55 13 0 40 -12 -41 35 0 -37 -17
    -17 1 29 -31 31 8 24 -54 48 -49 6 -33 39 -32 -74 8
    -70 2 -4 -1 -39 -48 -45 22 -19 6 20 -55 51 0 -66 -37
    16 -7 -1 -61 49 -10 34 -22 22 -44 48 -48 20 -9 -26 15
    -79 74 -18 -37 -85 9 -89 0 -34 53 15 -118 130 0 -83 -79
    25 37 28 -79 67 -17 21 -94 64 -46 93 -124 65 -64 -77 88
    -74 64 -2 -1 15 32 -51 -49 -31 18 38 13 32 0 -11 -11
    3 32 -2 -17 65 38 -8 -17 31 -5 48 0 24 -10 25 18
    47 -32 14 -28 -10 -75 -42 -18 17 75 18 -25 31 0 -19 -10
    5 19 37 -10 94 -53 -5 -44 74 -71 25 -24 -14 -81 -81 22
    26 3 16 16 42 32 -15 7 31 19 7 9 3 0 -6 -22
    10 36 -13 -17 -18 -4 58 -18 -62 4 0 22 -49 -38 -30 -16
    -57 -14 40 5 6 52 12 17 -2 47 -16 31 -19 0 11 13
    10 18 -34 19 33 -14 0 40 -7 -22 6 14 20 -6 -57 -36
    -31 14 13 -19 13 40 -11 12 -33 52 -11 4 16 0 -14 -46
    -21 34 15 -24 11 27 -16 -5 -10 6 -38 0 16 -14 -37 59
    25 -39 29 29 10 -58 -28 21 36 -23 -40 16 6 0 -3 6
    -11 -28 -12 -21 16 -24 2 -23 18 -16 11 30 -6 -22 -30 -6
    1 -11 61 -2 14 -84 3 3 31 -63 57 3 17 0 -19 -80
    68 -72 3 -30 -34 -67 17 -16 -23 9 -49 -2 -36 37 -44 0
    15 -22 -2 5 29 15 -7 -3 -16 26 30 10 4 0 1 -14
    12 -1 -70 -15 -5 38 -38 -42 -43 11 -9 1 -20 -43 2 -6
    -62 53 -79 8 -38 6 16 33 -28 -17 -5 -42 1 0 -48 4
    -5 11 9 -34 -24 -81 38 -66 58 -6 75 11 26 -21 22 53
    -104 8 -9 13 -35 24 53 7 -18 52 -71 -13 13 0 -48 8
    -22 -11 -2 -76 -44 -9 8 -42 23 -5 36 -6 15 -40 1 -17
    -57 47 -44 17 -72 83 44 60 -2 95 -39 -49 34 0 -74 -43
    -65 52 -36 -53 159 45 -133 -21 75 15 135 -100 163 26 4 122
    -48 69 78 67 -103 56 63 -13 -89 52 -167 -95 146 0 -142 37
    8 207 155 -68 -99 4 25 -128 251 -1 87 -126 41 -134 -12 -118
    70 -24 -28 10 -34 -61 3 -11 16 -52 -45 14 -21 0 -76 39
    -66 -23 7 -23 -5 17 12 -68 -17 61 -26 10 20 -28 -11 -50
    16 -38 -14 -16 41 -49 58 -52 -19 21 52 53 57 0 30 -17
    149 110 100 -58 -81 -71 -85 -16 52 20 -7 45 -62 44 -22 -83
    -30 -5 -14 91 -61 -10 84 21 -19 62 -79 -81 84 0 -79 31
    17 190 129 -43 -34 -17 -6 -116 217 -27 114 -74 85 -125 -8 -56
    49 0 50 -70 16 -80 -115 13 -3 -101 29 6 0 0 -8 3
    -54 -95 -83 -15 -44 -4 -39 -45 -68 -11 -6 -3 -82 -51 -74 -25
    -50 -12 28 -106 56 -10 23 -37 -47 31 54 73 49 0 21 -118
    126 11 43 -83 -41 -19 -61 47 -12 -24 -89 41 -74 68 -63 -67
    -18 6 -12 -21 36 -8 34 -25 -6 77 10 3 62 0 33 -18
    47 48 42 10 -37 -56 -5 -6 15 8 45 25 35 -6 -40 -7
    -118 110 74 81 -165 50 56 -119 -88 232 -152 -206 142 0 -215 -8
    -183 212 115 -230 122 -110 -182 -251 179 49 212 -176 156 -215 -184 -35
    -133 93 104 111 -88 39 47 33 -114 102 -91 -108 107 0 -94 11
    -61 154 102 -91 85 -9 -41 -90 152 37 108 -100 134 -63 -108 -33
    -5 -19 84 11 -6 16 46 2 39 -46 58 -60 -79 0 -16 13
    -31 -103 3 -8 -43 26 4 -33 -26 8 -4 -70 0 -16 -4 18
    -106 11 -43 -104 -66 28 86 -46 2 82 -95 30 -48 0 -106 -88
    -44 -8 43 -103 107 27 125 33 -15 53 -8 124 73 -48 -26 35
    -4 -80 -12 -52 5 52 44 -48 67 4 -36 26 -59 0 23 5
    3 22 53 24 14 -1 -27 17 -7 14 -35 0 -17 3 7 6
    21 -68 38 36 11 6 0 19 67 3 7 -14 0 0 27 0
    16 -24 -17 14 -6 -1 -22 5 16 43 22 -31 18 8 -36 14
    42 -14 -28 36 -7 18 25 -3 59 19 -26 33 -66 0 -6 -21
    -23 -15 -59 -7 -10 -11 -18 36 -20 65 -32 -42 -17 -27 -58 -17
    -80 -30 -84 -104 -70 67 113 -63 69 108 -119 75 -127 0 -99 -88
    -60 -17 24 -87 137 25 101 31 -23 90 -9 90 111 -63 -27 84
    -52 18 -95 -36 -74 122 135 -92 67 172 -109 58 -79 0 -131 -108
    -103 -43 -25 -129 153 101 27 73 -78 70 -7 8 163 -58 -29 132
    -88 -87 -153 -236 -109 63 128 -173 135 196 -174 203 -231 0 -162 -212
    -143 8 99 -177 193 -36 158 72 43 70 -96 235 112 -217 -65 81
    -71 -94 65 15 51 -13 131 -17 108 90 50 -140 -207 0 58 77
    20 -173 -49 71 -13 -53 -55 -86 -78 90 126 -105 54 6 -35 68
    4 -109 86 43 34 0 81 6 91 62 75 -107 -230 0 41 38
    48 -186 -19 48 -14 7 -45 -63 -28 31 86 -152 52 -49 -36 50
    -22 -65 20 124 -21 22 19 10 70 38 41 -56 -97 0 -17 -1
    22 -17 -12 1 57 -9 -58 7 8 1 44 -108 35 -20 -75 46
    -68 -32 107 9 10 26 58 14 29 -19 49 -84 -116 0 -1 52
    -44 -122 2 14 -36 19 -6 -24 -80 33 35 -73 -13 -6 0 -3
    3 -1 7 34 -48 -41 7 12 2 -107 22 3 49 0 -45 -49
    0 31 26 -74 -28 2 7 19 78 48 -37 -7 -20 35 37 -29
    -8 -107 94 50 72 -44 82 -53 102 79 51 -175 -149 0 68 106
    12 -125 -80 81 -37 -60 -46 -100 -44 46 135 -113 15 -2 -5 51
    -81 -20 39 -20 28 56 105 14 68 30 49 -79 -129 0 55 40
    1 -111 -42 79 11 -14 -6 -29 -65 62 72 -103 75 -3 -37 103
    25 -33 35 29 -34 -31 -60 -1 -6 -78 47 -8 25 0 -54 -55
    0 10 -21 -71 -74 5 -66 0 -2 -20 -104 -43 -68 -25 -35 -34
    -7 42 16 63 9 11 -6 -29 7 -2 -37 2 -17 0 -29 69
    -119 -55 -93 -13 42 -118 -59 -33 -34 18 46 -6 -26 -41 1 42
    -19 31 35 38 -34 -132 80 12 -30 -10 -5 -2 50 0 -62 11
    59 8 125 -56 -17 -134 28 63 -14 70 28 -16 70 77 24 -9
    60 -42 24 66 75 -2 -35 132 58 -110 -27 91 -10 0 103 42
    -9 0 42 153 86 117 109 112 19 -13 -86 85 -50 1 104 44
    36 -82 28 32 -24 -65 26 -33 33 59 -52 37 41 0 -57 42
    26 15 56 -37 -14 -30 23 1 -82 -4 88 -6 75 -75 10 2
    -13 -8 -8 -3 70 -79 -10 2 -12 83 24 60 25 0 108 -2
    84 -48 -33 83 9 64 -34 -12 -55 63 13 14 61 -19 9 19
    -16 -33 -50 -25 53 93 98 -13 -22 112 72 23 24 0 46 -122
    175 24 98 -75 -68 -42 2 29 66 -32 0 25 -12 42 -25 -109
    21 -9 -5 -9 -6 -1 -17 12 -8 -4 17 1 -7 0 5 25
    12 2 -5 -5 -47 22 4 7 9 -19 -5 0 -9 -10 -18 4
    -9 -13 31 18 26 4 11 -20 16 -21 -22 -1 11 0 32 44
    1 13 -5 33 -32 16 0 34 21 10 -39 -5 -23 -6 -12 2
    56 -59 60 103 22 -63 -96 -82 65 21 -123 13 35 0 29 77
    -84 70 -83 17 17 -3 -48 5 31 -44 13 19 4 -50 5 34
    -94 28 -92 -9 -35 11 -8 -64 -23 -53 -2 -38 -6 0 -25 -27
    -5 -74 -11 -18 -32 15 -168 -47 48 -1 1 -47 -22 28 53 6
    41 -25 -96 -9 -17 48 -17 -60 51 2 44 4 10 0 12 11
    -40 38 39 28 8 23 -111 -17 -22 -85 -26 -22 44 -15 86 90
    -52 17 -42 -5 -26 -2 -22 -24 4 -11 28 10 14 0 -5 -19
    6 28 -15 -25 38 7 -30 -17 24 7 7 -15 13 3 16 25
    -47 19 -38 9 -22 2 -35 -38 -6 -2 32 10 4 0 -12 -20
    -8 24 -20 -32 24 8 -35 -34 11 5 9 -8 1 -11 9 13
    -67 31 -10 -40 0 24 52 29 -47 -19 35 -19 15 0 -37 -47
    34 -53 34 -35 -32 1 -4 4 -12 30 -4 -1 13 32 -7 -59
    -7 22 0 -3 24 31 -9 40 -3 89 2 -1 36 0 6 -34
    18 57 20 -10 -8 -3 7 -6 12 -22 14 23 30 -19 -19 26
    -18 -35 -21 -19 -22 13 8 -100 32 5 -37 114 -1 0 -23 -66
    -67 70 -46 -9 66 38 -136 63 -21 49 -36 -20 51 -57 104 -8
    -74 18 -64 -12 -10 -50 -29 -92 16 102 17 18 0 0 -18 -38
    -47 43 -74 -40 21 30 -60 -45 48 61 -14 -5 30 -75 36 -34
    -13 38 -25 -16 3 85 -8 104 -13 -116 66 5 -29 0 -11 -12
    -8 -55 8 44 -27 -13 45 41 -43 -49 -54 29 -60 32 -44 5
    34 -4 0 -42 56 -44 -8 178 65 -38 90 44 -34 0 55 -61
    52 -106 -22 43 -44 -30 87 59 -63 -56 -25 67 -92 29 -71 66
    -75 46 -26 -60 28 -2 30 214 -34 -138 71 19 87 0 67 -44
    95 -43 32 121 29 22 105 138 27 54 -74 6 6 151 25 35
    53 -123 -15 -47 36 12 -39 -42 46 -20 -30 72 -28 0 6 62
    -40 -4 49 29 -10 -83 41 -3 -7 -124 47 44 -71 -54 55 12
    16 26 -22 -96 18 30 -86 35 50 32 -49 -2 71 0 46 -72
    6 15 -74 30 -47 14 32 -1 71 -34 -47 52 -10 -46 -156 -33
    -46 50 -3 52 -56 94 104 -87 -30 18 -53 1 51 0 -120 15
    -7 89 101 -70 51 45 -50 -28 44 -15 66 -43 69 2 30 6
    -83 17 -84 -36 27 -158 45 -140 -48 114 62 -43 29 0 46 -44
    56 -15 -12 -55 -8 -181 -104 -105 -89 157 -23 -17 42 -43 -5 -28
    -39 -17 -62 12 -2 -34 -17 35 -13 -61 15 -10 -11 0 7 49
    -23 15 5 29 -66 31 -74 15 -32 15 -42 16 -54 35 3 4
    25 1 18 -67 13 -23 -20 76 23 -1 -14 14 45 0 6 0
    14 -20 -15 -6 16 43 28 -6 -18 13 8 27 -36 -50 -10 7
    41 32 22 -91 -9 -73 27 64 -36 -13 30 32 25 0 -24 -48
    59 -50 30 -10 -60 26 39 52 -44 60 -38 17 39 8 -83 -6
    -3 0 44 -29 54 81 -12 197 -2 -58 37 56 -7 0 23 -49
    15 -41 -59 46 -9 176 86 52 -6 -43 -31 43 -6 -79 -29 42
    67 -94 50 68 33 -111 -7 -63 94 14 -105 15 21 0 29 57
    -133 89 -8 60 -18 -32 26 -9 -96 -38 -21 29 35 -15 -14 43
    118 -146 21 20 28 -17 56 -20 -128 -24 26 42 -62 0 33 25
    -46 -37 85 14 -78 -5 -42 48 -6 51 -74 41 -45 40 48 -103
    -75 -83 38 -45 9 -28 34 -25 -13 16 -51 -4 -21 0 45 42
    -9 3 11 71 -47 -63 8 -6 -48 2 33 4 -35 7 -28 -19
    4 -19 35 36 -8 -18 26 -6 -37 -25 -10 7 -5 0 18 23
    -9 10 16 29 -24 -5 33 35 -23 22 -23 -10 -1 18 2 -38
    14 -24 37 27 -8 -18 10 -8 -29 -31 -10 9 -5 0 13 2
    -8 6 10 25 -33 1 42 27 -29 12 -20 -8 -13 12 1 -43
    -58 33 -10 -49 17 6 10 34 -81 11 59 18 -10 0 -19 -24
    48 -62 11 -52 3 -2 -7 -16 23 11 7 38 -15 11 0 -48
    40 -9 21 38 54 -7 -52 -28 0 66 -28 47 69 0 53 46
    63 118 -32 47 -1 59 53 35 84 2 22 46 61 0 66 -8
    46 45 20 -31 38 -119 -137 2 -62 -112 62 -20 121 0 35 -3
    25 64 -8 15 -132 -12 58 -18 -72 -109 -92 33 -115 -9 -67 -71
    104 -3 28 -3 47 -86 -36 44 -26 -37 -29 10 -19 0 87 42
    48 -51 27 85 -127 6 77 55 -54 -27 -36 27 -55 4 -33 -75
    -55 15 15 14 -46 100 99 -16 -4 20 -50 -14 35 0 -61 -9
    -45 26 -16 -49 22 4 -19 -16 33 43 6 -11 73 -30 -39 -43
    -53 53 46 39 -14 31 27 -59 6 25 13 -27 89 0 2 -34
    -30 33 -22 -23 96 -2 -23 48 55 110 15 -41 109 6 13 29
    2 15 9 11 9 49 44 -8 -31 61 -17 6 26 0 -57 4
    -26 96 78 -49 118 -10 30 -15 91 31 58 14 44 -34 30 -38
    5 72 33 63 -93 -43 58 45 -4 75 -35 -32 98 0 -99 -39
    82 34 28 -86 30 99 11 60 -59 97 57 -67 164 4 -43 2
    -55 54 28 16 67 -25 -17 -65 -27 25 31 14 26 0 36 11
    21 28 -83 40 -91 -18 3 -21 -50 14 16 45 -43 3 45 -5
    11 -15 34 -26 82 7 -91 24 -19 9 58 62 -30 0 36 -8
    31 -39 -161 30 -82 64 6 -12 -24 -85 -4 85 -60 -23 40 -41
    5 -38 31 71 -29 -51 22 -30 -22 -7 -10 -76 19 0 -6 36
    -42 -22 93 -34 24 -70 -23 -67 -76 32 32 -54 -50 -9 -43 1
    52 -36 10 8 -13 -27 18 -9 9 -5 -43 -1 3 0 -2 -6
    -3 2 66 33 -49 -13 32 40 6 9 -62 24 -18 -29 16 -33
    -51 61 107 58 -5 37 21 -7 -56 -91 -63 -3 24 0 38 31
    -86 -63 -16 68 16 -36 21 -20 -106 -4 -85 -20 -8 -10 -51 32
    -52 56 -2 -30 9 120 8 -131 -26 20 46 -5 -3 0 -43 -58
    7 -2 52 -27 -117 0 -6 -14 11 -179 -24 -8 -69 -24 -19 52
    -29 59 -30 36 -10 16 50 -10 -13 43 -18 -18 32 0 -44 28
    -56 -1 51 -34 70 -148 -51 -32 6 43 92 -27 46 2 -7 69
    47 23 35 36 19 0 0 0 27 49 -12 41 40 12 41 0
    -194 -205 -95 -157 -250 0 0 0 -270 -177 -46 -229 -41 -18 -52 0
    -148 -206 20 10 -229 0 0 0 -223 -139 -229 -164 41 66 38 0
    111 48 -108 -124 62 0 0 0 81 114 9 106 -94 -264 -96 0
    152 134 -268 -324 127 0 0 0 122 158 190 142 -223 -201 -230 0
    61 63 36 17 61 0 0 0 62 62 34 58 45 -112 44 0
    -208 -281 157 148 -279 0 0 0 -262 -198 -278 -227 174 230 173 0
    -22 -158 164 196 -135 0 0 0 -76 -22 -196 -22 147 235 150 0
    347 344 -241 -344 341 0 0 0 340 348 375 342 -171 -239 -178 0
    -112 -166 113 100 -145 0 0 0 -127 -110 -340 -119 131 83 127 0
    128 130 112 127 139 0 0 0 155 124 71 137 102 88 103 0
    145 155 -133 -203 144 0 0 0 141 145 173 141 -95 -171 -97 0
    148 157 -11 -46 152 0 0 0 147 150 162 146 5 -160 4 0
    -50 -49 172 171 -50 0 0 0 -54 -54 -121 -41 174 154 174 0
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    103 115 175 177 114 0 0 0 115 101 70 106 152 -18 154 0
    168 175 108 150 183 0 0 0 186 165 150 172 54 -126 59 0
    131 133 146 155 131 0 0 0 136 126 137 140 132 224 138 0
    76 141 230 254 155 0 0 0 142 66 -23 96 213 197 215 0
    -203 -302 296 312 -297 0 0 0 -276 -208 -217 -188 291 375 292 0
    116 131 234 271 132 0 0 0 132 114 82 120 182 57 185 0
    -156 -119 331 305 -113 0 0 0 -138 -153 31 -160 354 340 350 0
    346 335 -331 -388 331 0 0 0 330 351 360 339 -292 -323 -298 0
    260 237 -330 -459 235 0 0 0 230 266 247 251 -214 -276 -224 0
    346 353 3 -79 352 0 0 0 349 346 370 347 19 -80 21 0
    -217 -216 334 317 -219 0 0 0 -247 -213 -165 -222 352 357 349 0
    -133 -263 173 196 -251 0 0 0 -198 -132 -280 -134 176 227 174 0
    205 129 117 134 154 0 0 0 195 200 172 212 95 107 99 0
    115 115 -61 -85 109 0 0 0 106 118 105 110 -38 -198 -40 0
    41 -94 199 197 -44 0 0 0 21 37 -37 43 201 196 201 0
    413 406 -207 -274 406 0 0 0 405 414 414 411 -182 -115 -185 0
    161 131 -314 -388 120 0 0 0 118 169 177 147 -246 -172 -253 0
    -45 -67 142 143 -38 0 0 0 -24 -47 -196 -44 149 101 147 0
    -30 126 -358 -230 -368 -376 409 -334 400 -507 -371 -381 0 0 0 0
    0 0 -373 -359 -357 -215 -511 -521 -360 -259 387 -210 481 -490 390 -224
    0 0
  # The same from clock samples.
  samples: |
    -23 -2 2 6 65 13 -1 -6 -26 12 5 -45 5 -10 0 -12
    -1 -11 13 19 48 9 56 -39 9 -16 0 -1 26 9 -56 1
    -31 -2 123 -200 137 19 -1 5 -6 -133 177 108 72 -41 0 8
    0 -47 154 56 -29 234 5 15 57 -17 1 26 55 177 -68 46
    54 -1 72 -78 169 34 0 27 -108 4 27 -111 -22 -73 0 -38
    -1 76 106 12 54 -24 61 -18 19 -67 -1 8 33 37 44 30
    -46 -1 66 -96 112 53 -1 -12 -16 -35 122 42 9 -56 0 5
    0 -125 131 -30 -2 154 -42 -10 33 -103 0 -19 29 147 -38 -17
    -16 -2 1 13 12 -10 -1 -4 -39 12 8 -50 3 -8 0 -17
    -1 -2 14 14 19 0 21 -31 8 -2 -1 8 -4 -3 -44 2
    5 -1 -3 6 4 12 -1 -8 5 7 -7 -9 5 -9 0 -9
    -1 -18 5 7 16 5 -5 -2 -14 -19 0 -11 10 19 -21 -18
    -21 0 5 0 7 0 0 8 25 -2 5 9 -1 12 0 -3
    0 -3 8 0 23 16 3 -4 -13 -4 0 -7 -9 -15 -27 5
    1 0 17 -3 7 -16 0 7 -6 4 8 -23 -3 -5 0 10
    0 -10 -2 3 3 27 10 -21 -9 13 0 -4 -2 -36 -6 -3
    -5 0 -26 15 121 62 0 -30 12 -3 -6 -20 8 -18 0 -13
    0 -24 8 19 60 14 58 -19 -3 -50 0 -2 39 22 -34 17
    -7 -3 9 -5 17 -15 -1 4 -30 3 4 -42 12 4 0 -8
    -1 16 11 23 30 -4 39 -18 -5 13 -1 8 -12 -9 -27 4
    -70 0 8 -22 52 -42 0 36 -46 -37 36 -62 9 -23 0 20
    -1 44 4 30 44 7 87 -61 2 50 -1 -4 -1 -9 -63 22
    -20 -6 5 19 -7 -11 0 86 34 43 -58 0 -105 -1 0 49
    0 -45 2 -100 1 -1 -88 10 63 -119 0 -4 14 -27 -66 -27
    -39 0 24 35 -2 -4 0 98 47 50 -62 -11 -107 4 0 63
    -1 -42 -5 -111 10 -12 -93 -14 37 -116 0 -19 16 -19 -79 -44
    17 0 28 -16 9 -26 0 -9 -23 -1 20 13 4 -15 0 -19
    0 -27 -25 5 -14 -2 -5 -1 15 10 0 20 -2 3 -5 8
    -77 -7 47 24 37 -8 0 108 64 56 -34 -33 -75 20 0 95
    1 -12 -18 -111 63 2 -16 -62 60 -102 -1 20 21 11 -71 -12
    -5 -1 -30 7 13 95 -1 24 -2 -14 17 6 27 -99 0 23
    0 -94 105 -31 86 93 37 13 -24 -55 -1 -123 -21 17 -5 -26
    14 3 -10 6 2 49 0 -7 22 4 3 28 -7 -21 0 1
    1 -6 12 -11 20 8 17 28 16 -2 0 -29 -32 -21 38 -23
    -16 0 7 -66 37 36 0 2 -101 -35 34 -73 -55 -97 0 -33
    0 -12 19 -31 14 -1 -3 -78 77 7 0 -17 6 67 -50 -105
    -34 1 7 -40 7 -2 0 83 -29 -61 3 9 -15 -67 0 72
    1 -2 -50 -16 46 -24 49 -14 -17 76 0 -63 -29 23 3 -43
    7 -1 15 -34 -1 -10 0 12 -41 -16 -47 12 -2 -64 0 22
    0 -82 -68 -8 21 -47 -14 -8 -23 21 0 -18 -2 80 -6 -57
    0 -1 9 8 21 0 -1 7 -27 5 2 -8 -1 -9 0 -1
    -1 -17 -5 20 25 5 33 -13 4 -6 0 -5 -13 -7 -30 -8
    -2 -2 1 13 23 1 -1 9 -17 13 2 -18 2 -6 0 -1
    -1 -9 -3 19 33 -4 39 -17 -9 -2 0 -1 -15 -13 -22 -8
    12 -1 -5 7 5 0 -1 -1 0 6 3 -2 18 -8 0 -4
    -1 -4 7 16 17 11 -1 3 -3 -5 0 -6 -4 -2 3 -11
    14 -3 -4 10 10 8 -1 3 5 7 -10 2 12 -1 0 2
    -2 -9 0 10 18 -3 4 7 -21 -12 0 -7 1 -7 -8 -12
    8 -1 -4 -1 13 -1 -1 -7 -8 -2 0 2 17 -14 0 -5
    -1 -2 6 16 13 7 4 5 -6 -10 0 -4 5 2 2 -8
    37 0 -35 5 9 -29 0 -1 14 19 3 -12 17 21 0 1
    0 1 -9 6 17 -4 -1 -5 -11 20 0 -12 0 -13 -12 -9
    -9 0 -11 0 -39 -24 0 -1 -15 -6 -12 2 -7 4 0 -9
    0 13 -3 6 -15 -20 -8 23 -1 8 0 -7 -8 12 22 -32
    30 0 -12 -31 8 -6 0 -9 -1 -29 2 22 22 16 0 10
    0 -1 -12 13 14 -3 11 27 -21 26 0 5 -9 5 -9 24
    -18 0 4 -16 -2 5 0 -1 -15 7 -5 -20 -8 -5 0 1
    0 -9 4 3 -3 8 -30 -9 34 -6 0 6 -2 13 -17 -4
    16 0 10 17 7 7 0 14 -7 2 -14 2 -10 -16 0 -15
    0 0 -6 -6 -4 -28 -12 -4 2 -6 0 -22 12 -23 39 -17
    -55 0 22 -2 22 -64 0 48 -7 -25 96 20 -51 -11 0 32
    0 78 81 -109 4 17 24 19 32 19 0 23 -39 11 -1 -36
    16 2 -23 4 48 89 0 -20 42 15 -20 8 13 -15 0 -7
    1 -10 7 8 33 5 37 7 -3 -6 0 -34 31 -13 27 -5
    4 -2 10 11 26 -1 -1 7 -15 15 -6 -19 2 -3 0 4
    -1 -1 -16 16 31 -15 35 -15 -19 8 -1 -4 -2 -5 -13 -5
    34 -3 16 22 -7 28 -1 7 14 22 -10 -7 17 10 0 0
    -1 13 -17 32 7 -24 19 1 -11 14 -1 25 -31 -42 -3 10
    17 -2 0 9 18 18 -1 9 3 9 -4 -12 19 4 0 4
    -1 19 -7 34 31 -17 47 2 -18 19 -1 10 -22 -7 0 10
    20 -2 -6 7 15 4 -1 7 -9 8 8 5 18 -5 0 5
    -1 3 -2 30 21 3 42 0 -19 14 -1 10 -14 -24 -5 6
    26 0 -20 6 27 8 0 -6 -1 9 -13 13 5 -9 0 -11
    0 4 10 -2 -19 -18 -6 -2 9 -2 0 10 3 -9 21 10
    5 0 9 5 -35 25 0 9 41 14 -30 -11 -10 10 0 9
    0 30 -17 -2 -7 -5 -24 -6 -37 9 0 -7 -5 -9 -18 -18
    8 0 12 -6 18 6 0 15 -14 5 6 0 11 -30 0 11
    0 27 -14 -4 6 16 13 -12 -16 13 0 7 16 9 10 -3
    0 0 16 -16 -16 48 0 -19 -10 4 -1 19 -3 -4 0 -2
    0 -20 -2 -15 -5 10 -15 6 -8 5 0 8 -16 17 -18 -1
    -12 0 -12 16 -5 2 0 -1 -6 10 6 3 5 -1 0 -16
    0 9 -20 -5 -5 16 -7 -10 14 18 0 8 -14 4 5 16
    2 0 -6 -2 7 2 0 7 -18 -2 8 -5 12 -1 0 17
    0 -21 -2 7 -6 22 -5 -15 10 3 0 16 0 -16 -26 3
    3 0 2 -10 -43 10 0 10 23 -8 -11 -11 8 -10 0 -2
    0 18 8 -6 16 -16 -12 9 -14 14 0 -6 1 1 -11 3
    -20 0 13 -19 -7 -17 0 3 -8 4 -31 -24 -18 -25 0 -10
    0 -32 -16 -18 -17 5 -10 9 12 -14 0 -22 0 9 11 -23
    -30 0 -30 20 3 -31 0 14 4 9 -13 -19 -10 9 0 11
    0 -7 9 -16 0 -4 10 -16 23 -34 0 -12 1 5 -6 -18
    -17 0 84 -8 48 52 0 -13 -9 6 -53 -7 -19 0 0 -21
    0 -3 -43 -20 25 -65 26 6 -18 -21 0 -23 14 70 -30 -11
    -59 1 -26 76 -80 136 0 -17 148 82 -56 -121 -75 45 0 -5
    -1 -120 -7 -103 262 -11 -162 -99 -35 -82 0 -75 39 4 -210 -72
    -36 1 -42 78 -59 104 0 1 72 100 -4 -19 -47 8 0 -5
    -1 -41 34 -92 166 44 -117 -18 -2 -35 -1 -34 26 -24 -86 -25
    16 -1 32 -27 2 5 0 5 -8 -43 10 -7 -11 8 0 -2
    -1 -9 17 11 35 -12 12 7 -7 12 0 15 5 23 16 20
    -16 0 2 -13 13 -13 0 0 -22 0 10 -1 -2 -40 0 7
    0 7 -8 -4 -19 2 -6 -10 -2 -6 0 16 -13 -4 8 -1
    4 -1 -19 12 -2 -2 0 18 16 10 -4 4 1 16 0 11
    0 -9 -18 -10 13 -10 14 6 -57 24 0 8 -10 34 30 -11
    -3 -1 21 -2 15 -25 0 -8 12 6 11 22 18 8 0 -6
    0 11 -15 3 10 25 12 9 9 10 0 6 -17 5 7 -7
    -5 0 -26 -29 -11 -24 0 -10 -6 -25 12 -15 19 -3 0 -17
    0 29 18 1 -11 8 7 20 -3 -4 0 19 -19 -14 24 21
    -38 0 5 12 9 -5 0 11 -13 -1 -7 -19 11 -38 0 31
    0 -8 -11 18 -6 -2 -15 -32 28 27 0 9 7 -6 -35 21
    -20 0 -29 16 17 -24 0 3 -2 14 32 -27 -3 -10 0 8
    0 -5 -13 14 19 29 17 -27 13 7 0 11 -8 -26 -24 19
    -39 0 6 -7 8 -13 0 3 -18 3 8 -1 -5 -37 0 8
    0 -8 -14 -13 29 3 7 -17 11 -21 0 3 -3 1 -19 11
    13 0 13 -4 -28 -19 0 7 -42 -15 2 -36 -1 -11 0 -6
    0 -3 7 1 -9 -13 -20 -5 -33 24 0 -11 -21 22 -1 -5
    0 0 -1 -2 -9 -6 0 23 -18 7 11 -2 -2 19 0 7
    0 -12 8 0 -19 6 -14 -28 -14 -29 0 -13 -5 24 6 -16
    -8 0 -6 41 -14 23 0 -18 18 13 21 22 -17 13 0 -1
    0 -7 8 -6 8 -12 -12 0 6 -14 0 -11 13 -9 18 4
    -5 0 4 9 -5 8 0 -6 -14 -25 30 -23 -1 -22 0 -15
    0 -3 10 13 -2 -10 -7 -8 -8 -6 0 -10 -3 3 1 -5
    11 0 -10 10 -5 -13 0 1 20 14 -9 9 -19 22 0 -7
    0 12 11 -21 15 -8 14 22 -16 4 0 -17 7 -3 39 -12
    7 0 14 -21 -16 -5 0 36 -43 -36 23 -33 -15 -2 0 9
    0 -13 -18 15 -6 -50 1 1 -32 17 0 1 9 4 29 7
    -2 -1 28 -19 6 2 0 15 -10 0 11 -9 -2 18 0 5
    0 7 -3 -3 24 -31 -2 -6 4 16 0 -10 6 15 -5 -11
    -9 0 -1 -15 -1 -13 0 -14 -3 -14 4 -12 2 4 0 -11
    0 8 20 9 -15 -4 -3 -20 -25 1 0 12 -2 4 -18 27
    -61 0 -17 8 -99 -46 0 -56 -34 38 -65 -50 -28 -28 0 -14
    0 42 -93 10 -84 -109 -54 -44 -13 32 -1 25 -10 10 4 -41
    -43 -1 72 -118 -32 92 0 -22 15 57 -74 -107 23 -51 0 -56
    -1 91 -137 6 1 -173 -89 -39 -215 78 0 41 -4 160 -11 11
    137 -3 36 37 63 -23 0 93 29 34 70 199 128 32 0 24
    0 31 29 128 -82 64 102 187 -78 109 0 88 5 3 121 125
    46 -2 95 -179 48 32 0 -28 -11 -45 -46 -54 -8 -105 0 -5
    -1 -111 -126 -21 95 -121 -12 -29 -121 36 0 -102 23 -46 41 -120
    -76 -3 25 -22 26 -59 -1 -21 -44 -9 72 -9 33 -59 0 -15
    -1 -136 24 2 -13 67 -31 -95 38 54 -1 27 67 14 -75 -22
    -25 0 35 -55 31 47 0 22 6 -14 20 -15 9 -14 0 16
    0 7 16 6 6 5 22 -32 16 -27 0 -17 18 15 -6 6
    29 0 2 -3 -16 39 0 0 28 -20 -16 -11 -13 -12 0 -2
    0 -10 27 -3 -43 -2 -31 5 -7 -27 0 5 -18 10 27 3
    -5 -1 31 -55 45 53 0 25 -51 -22 -35 -21 -44 -52 0 7
    0 -79 -67 7 36 -42 33 -56 15 4 0 -48 6 53 -47 -62
    -14 -2 -1 9 27 8 -1 4 -17 6 10 -34 11 0 0 -8
    -1 -10 4 20 42 1 41 -21 -8 2 0 -6 -17 -24 -36 -12
    -40 1 -14 -47 33 13 0 -46 12 -18 31 -9 2 -35 0 -48
    0 -41 -6 -1 51 -2 40 -12 65 -8 0 25 32 12 -52 14
    -81 -5 92 -12 -130 49 0 12 53 -8 -23 26 -39 27 0 2
    0 -78 -73 -62 -90 66 -177 -53 -50 -20 0 100 33 -24 -183 116
    -79 -2 -57 14 8 -5 0 8 -6 31 6 7 -12 20 0 4
    0 -37 -37 -25 -23 -26 5 -36 -14 -6 0 -6 14 -64 -29 -20
    -113 -3 -54 45 24 -8 0 37 46 67 -11 -37 -16 100 0 14
    0 -40 -39 -37 36 -5 43 -60 -6 1 0 -69 16 -69 -28 -43
    157 0 37 -1 -18 87 -1 -94 58 20 25 107 68 -84 0 -48
    -1 1 56 23 -79 44 -85 127 19 -24 0 124 28 61 78 69
    -44 -1 13 31 75 4 0 13 39 46 -4 -64 9 63 0 9
    0 9 35 -5 78 6 63 -22 33 -9 -1 -39 15 -27 6 -40
    -61 0 38 9 26 2 0 -11 -16 -4 -21 -29 -33 -3 0 -25
    0 -12 28 -30 32 46 -4 -33 60 -33 0 15 -21 10 -16 16
    -62 0 -57 15 -19 9 0 -31 34 -23 -67 -190 -20 18 0 5
    0 -98 -44 -9 81 59 -25 -162 45 -30 0 7 22 -1 -154 14
    53 0 13 -49 26 13 0 24 -21 -30 24 268 40 -32 0 9
    0 62 26 50 -128 15 76 184 -6 -58 0 42 -14 19 171 66
    -29 0 -56 -2 -7 15 0 -57 28 -43 -5 56 -47 16 0 -16
    -1 -34 15 -32 -91 54 26 -38 55 -108 0 6 25 11 30 -2
    -17 0 17 69 73 77 0 23 6 70 31 266 0 35 0 -4
    0 110 13 -19 -124 78 94 113 -14 19 0 -29 12 25 209 4
    62 -1 164 -150 44 -96 0 49 22 -135 -46 -34 23 -5 0 108
    0 -77 -170 40 8 -153 38 -34 -88 24 0 -122 3 -79 107 -55
    -2 2 -113 -11 74 -97 0 52 25 -58 17 5 19 82 0 107
    -1 -107 14 41 58 37 162 15 -17 -57 0 -61 -25 -5 -92 -50
    -65 -3 41 -6 49 148 0 -46 45 85 36 -84 -12 -53 0 -70
    0 61 32 -44 70 38 -87 -97 49 33 0 54 35 -5 12 56
    -19 0 38 -57 100 41 0 44 1 40 -72 -95 37 -74 0 38
    0 -31 -184 32 107 -76 100 -40 -78 46 -1 1 52 168 -29 60
    20 -1 14 -111 -52 -18 0 -14 -42 -128 -10 -4 -1 -82 0 36
    0 130 101 79 -44 -64 -1 3 -1 4 0 43 -2 34 -88 93
    82 1 36 -3 9 -49 0 -108 -13 -14 42 81 10 20 0 -134
    0 -55 91 35 6 67 5 77 48 -56 -1 10 9 -20 -85 -1
    15 0 -37 5 15 41 0 -78 -43 60 -83 84 -61 -102 0 -85
    0 -127 -17 -61 -3 47 26 19 -32 -155 0 -21 4 -13 -65 -75
    120 0 -85 49 63 30 0 -33 -29 57 47 305 37 -26 0 -36
    0 -41 67 70 -91 120 96 226 59 -4 -1 58 16 -206 31 64
    -6 -3 1 6 35 13 -1 5 -26 5 -4 -13 9 -19 0 -8
    -1 2 2 20 28 0 42 -5 -8 2 -1 -4 -3 -15 -19 -4
    56 0 -13 3 6 29 0 -1 -13 4 -53 9 -22 -20 0 -10
    1 -37 -16 -21 9 -3 26 -11 -28 -76 0 -40 20 12 17 -34
    4 2 -14 -53 -118 -83 0 -135 -80 -62 -7 -25 16 -49 0 -103
    -1 39 23 13 -93 -22 -64 -30 -73 15 0 -36 -21 23 11 -39
    50 -4 56 -30 46 22 0 -42 -8 0 6 30 114 -35 0 -38
    0 96 -1 76 29 -3 58 22 -43 56 0 14 28 75 86 56
    49 -4 18 -61 57 21 0 -25 -31 -36 -2 -1 108 -63 0 -38
    0 105 -10 82 35 -22 81 8 -45 49 0 -4 24 84 51 38
    45 0 14 106 -36 78 0 -24 110 115 -32 17 -56 100 0 16
    -1 -128 23 -100 -19 19 -137 11 3 -149 0 -10 13 16 -13 -31
    62 -1 -43 26 38 -25 0 124 82 2 -23 3 111 81 0 131
    -1 36 -10 88 101 11 114 24 -248 39 0 -28 -9 -30 32 37
    -3 0 -16 -7 -8 6 0 2 -18 -8 17 -3 5 -13 0 1
    0 -20 4 5 28 9 4 -19 -11 10 0 31 -14 -48 5 8
    -12 -1 1 5 46 -98 0 -37 -167 10 -5 20 -32 -133 0 -65
    0 -16 15 13 -75 -2 -5 5 53 -37 0 -9 -5 34 21 -25
    -23 0 -14 92 -3 169 0 -74 229 45 -4 -9 -17 218 0 -8
    0 -48 -19 -71 76 27 -41 -11 1 21 0 -47 30 33 -15 -67
    -34 -1 32 10 0 9 0 -102 22 7 -9 -13 0 38 0 -54
    0 56 23 94 -22 -18 -29 -35 192 -8 0 41 60 61 -2 47
    -6 0 43 72 61 95 0 -32 111 27 -4 -22 13 82 0 -26
    0 29 -28 9 56 -9 -100 -52 -12 39 0 -14 29 -24 -23 -8
    -23 -1 -56 -24 85 108 0 -37 15 83 -24 78 -53 -58 0 -88
    -1 9 -16 -83 131 14 -7 60 -51 39 0 -27 41 19 -51 -94
    9 -2 -150 -69 35 -93 -1 -7 -98 -48 97 -44 82 -69 0 2
    -1 64 18 82 -3 9 60 -34 30 71 0 103 -6 -1 46 134
    6 -1 -190 7 4 -84 -1 -57 -100 -36 124 1 64 -76 0 -75
    0 -43 72 84 -15 103 42 -11 49 42 0 86 12 -122 -35 65
    3 0 19 -16 -65 -30 0 -47 -49 -69 -72 -62 -40 63 0 -16
    0 149 49 -23 -8 -42 4 -28 -66 -2 0 -44 -29 -71 8 -35
    -8 1 81 70 56 82 0 -42 -117 118 -33 37 -49 21 0 -65
    0 -70 -23 -71 5 7 5 19 -25 -87 0 -83 11 -7 -55 -8
    3 0 30 32 45 13 0 53 -3 3 -3 -46 -2 -6 0 56
    0 28 24 11 -24 -5 -4 -33 -36 30 0 -22 19 77 43 20
    -115 -2 -41 29 -61 20 0 -80 -17 -103 -71 -21 -75 -82 0 -58
    0 26 -51 -30 -116 11 -129 -64 63 -38 0 23 21 -135 -46 6
    -48 0 79 47 -15 52 0 -7 4 96 -117 -36 -57 12 0 6
    0 36 -91 -21 -51 -154 -35 -17 -14 -5 -1 -22 -2 45 3 -68
    3 0 -34 46 122 -63 0 108 46 37 -6 -8 -11 64 0 109
    0 -96 -8 21 58 9 151 -10 -22 -65 0 -124 19 17 -27 -124
    -31 -1 7 19 -9 -17 -1 -10 5 -10 18 -38 24 -25 0 12
    0 -5 46 7 4 32 1 -11 20 2 0 20 -15 -80 6 20
    -60 -1 -19 -29 38 23 0 -64 -7 -9 18 -8 16 -45 0 -82
    0 -57 -26 24 12 -7 23 -14 40 -17 0 10 26 -32 -35 -5
    -8 -2 41 2 17 3 0 40 18 5 -3 25 17 10 0 30
    -1 44 19 -3 9 -49 53 40 -8 2 0 15 -9 -35 47 -25
    -32 -1 -76 -25 187 -66 0 99 -14 -19 51 -64 -15 7 0 61
    0 -128 19 69 116 4 250 -71 67 -9 0 -150 -7 -30 13 -148
    -31 2 -36 11 -49 -1 0 -33 72 -46 -43 -11 10 32 0 -35
    0 62 12 -42 69 37 -32 -23 -87 14 0 -36 27 -10 -9 44
    4 1 -44 12 -7 19 0 22 67 -10 -21 -3 42 -9 0 -6
    0 29 8 -33 90 27 1 -20 -40 47 0 -29 13 25 -5 32
    29 1 -21 0 -56 -79 0 52 5 53 26 -57 -23 87 0 80
    1 -37 -18 -71 86 19 35 -43 -25 43 0 -176 24 -4 -3 -58
    -127 3 36 -6 -45 14 0 -22 41 7 -31 -72 -22 12 0 -24
    1 -59 -115 -37 -9 -9 -98 -109 -10 -36 1 19 44 22 -154 64
    -37 -2 -12 -45 31 -24 0 -4 -77 -62 54 -76 -12 -93 0 -24
    0 17 42 10 20 -2 35 -40 50 60 -1 -2 -16 -23 -9 -47
    -16 0 41 -1 -29 49 0 -99 24 -27 20 -28 25 23 0 -134
    0 -12 -9 12 -22 13 -22 24 -7 45 0 -16 17 -60 -2 -1
    -45 -1 2 -49 24 17 0 -19 -93 -72 42 -36 -64 -84 0 -34
    0 -57 48 -8 -7 20 17 -51 79 -4 0 -12 1 18 -57 -56
    14 -1 -116 -47 0 16 0 72 28 25 -14 42 75 7 0 85
    -1 55 -7 38 36 -18 97 47 -119 18 0 12 -24 5 109 95
    17 -2 -31 9 -26 54 0 -5 72 42 -44 10 23 57 0 17
    -1 -26 24 15 49 39 35 26 -141 -33 0 -44 -21 15 -13 -14
    40 -2 -6 27 17 45 0 8 -10 29 -107 15 -53 -13 0 -8
    -1 -31 -33 -13 -31 -25 -14 -26 -60 -99 0 -70 32 -4 25 -58
    67 -3 -30 32 -75 30 -1 14 93 7 -33 -34 82 81 0 44
    -1 32 22 77 53 -28 27 7 -256 30 -1 -27 -10 -20 26 29
    3 -1 -92 -148 -20 55 0 54 10 -63 -15 -11 14 -39 0 50
    0 1 -30 8 49 -38 40 -40 -33 27 0 -28 -6 36 -28 8
    36 3 13 38 144 26 0 14 -36 28 -27 45 -15 -10 0 -27
    0 -97 -19 5 -47 27 -23 -17 4 -10 0 -17 20 -53 98 9
    15 2 1 40 159 38 0 53 -25 54 1 10 43 -7 0 -6
    0 -26 -26 -1 -2 11 8 10 -13 34 0 -24 28 -11 100 24
    -7 -1 55 -72 60 76 0 -53 -87 -110 16 -2 8 -135 0 -94
    -1 -25 -42 52 -125 -56 -78 7 14 -7 -1 106 -3 57 -24 33
    11 1 -47 -95 -16 -91 0 -121 -159 -73 -22 -7 -47 -103 0 -134
    0 2 49 -10 -125 9 -67 -43 33 -50 0 14 23 -6 10 -27
    -20 -2 -28 -31 32 48 0 31 6 1 -6 -64 -2 9 0 26
    -1 -29 0 10 94 14 71 -70 -47 23 0 -76 -17 13 -37 -62
    -6 -1 -2 -62 2 -26 0 -8 -22 -10 -164 -24 -42 33 0 -21
    -1 52 56 -90 13 23 -7 -48 -50 -153 0 -100 9 0 -16 -123
    18 2 -45 -9 21 22 0 -50 2 -19 -22 2 -11 16 0 -21
    -1 -17 16 74 -18 4 -19 -30 24 -18 -1 28 21 -58 30 29
    77 52 41 46 0 79 31 0 58 77 37 40 45 53 52 56
    143 -36 -211 -240 0 151 -214 0 -190 143 -142 114 116 -230 124 131
    -4 2 0 0 0 -4 0 0 0 -4 1 -5 -5 0 -5 -5
    -295 328 261 261 0 -294 277 0 257 -311 285 -349 -344 242 -339 -331
    -178 227 155 80 0 -163 110 0 175 -168 91 -286 -272 60 -235 -206
    72 93 130 193 0 67 177 0 107 71 169 78 79 209 78 73
    -42 184 336 295 0 -54 320 0 290 -83 224 -268 -263 254 -252 -231
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    -102 200 111 140 0 -98 128 0 104 -103 158 -137 -134 139 -134 -129
    -150 384 369 317 0 -147 355 0 359 -144 338 -95 -95 303 -105 -107
    -32 111 116 69 0 -26 93 0 118 -56 40 -242 -228 39 -196 -163
    125 -14 -260 -190 0 128 -248 0 -237 127 -11 128 128 -94 128 128
    552 -159 -35 -99 0 546 -62 0 -9 554 -92 576 575 -79 571 566
    104 23 -119 -71 0 107 -90 0 -66 104 18 92 94 -18 97 100
    -202 358 303 267 0 -186 283 0 293 -183 294 -222 -216 258 -209 -197
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    -95 192 131 141 0 -89 138 0 120 -93 140 -111 -108 129 -105 -98
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    309 -146 -186 -248 0 312 -228 0 -167 310 -151 321 320 -218 318 313
    150 -43 -285 -257 0 155 -316 0 -258 151 -73 155 157 -168 153 153
    76 42 -206 -25 0 78 -123 0 -132 77 56 61 64 53 69 72
    159 -1 104 131 0 151 132 0 80 143 47 59 62 93 66 70
    240 -125 -254 -218 0 245 -285 0 -224 244 -94 253 254 -137 252 251
    76 78 -45 144 0 73 74 0 -53 74 142 52 54 180 57 57
    327 -92 -213 -321 0 329 -252 0 -201 327 -190 324 325 -317 327 327
    154 -188 -277 -328 0 172 -301 0 -262 156 -268 142 146 -329 148 155
    157 -68 -227 -148 0 160 -158 0 -199 157 -53 134 133 -103 137 142
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    70 1 -41 -231 0 81 -163 0 9 79 -113 86 89 -199 90 91
    26 11 64 32 0 23 40 0 59 24 20 41 41 31 39 38
    -316 369 307 290 0 -319 302 0 256 -324 357 -345 -342 301 -338 -336
    388 -81 -46 -216 0 381 -87 0 -60 389 -38 412 411 -171 407 401
    158 -80 -30 -225 0 167 -151 0 15 162 -156 157 159 -212 160 164
    -51 89 -355 -239 369 73 513 -501 386 -557 0 0 -354 -213 461 -581
    0 0 461 -358 -358 -249 408 -147 -394 -420 -390 -410 394 -400 -380 -375
    -371 -334
  # What a fresh layout of a function would gain, and how much less its repaired counts do.
  forecast: |
    115 105 -142 40 169 -40 -87 245 193 323 -56 -52 333 218 37 178
    197 194 -74 183 253 202 309 78 -201 347 197 269 154 113 92 -260
    -344 -20 237 -328 -43 282 35 -28 -57 -102 403 -15 -86 65 -16 142
    -39 90 101 -49 -281 119 -78 -65 375 -115 -211 15 -78 74 -336 158
    -614 -44 50 -887 -31 190 44 73 34 18 157 40 -18 -81 -135 145
    64 100 62 78 -462 136 47 -46 283 24 -334 21 82 44 -354 -161
    246 -123 -37 311 3 171 14 163 72 184 86 29 175 210 -69 107
    6 106 -38 90 189 119 148 76 4 126 152 189 110 -54 170 -189
    257 105 -68 -312 268 -105 -92 198 46 117 204 -102 151 -96 56 159
    421 117 264 111 325 32 178 -23 137 48 355 -13 -88 219 212 -67
    -13 16 80 -469 -146 -336 95 -372 -1 -61 -479 1 -37 -252 -44 -313
    1 -127 280 -313 -246 -150 -148 -70 -201 -182 -121 -252 -246 -167 -289 327
    -61 -45 29 -496 -144 -391 -21 -200 -30 12 -308 -47 26 -436 -91 -161
    120 -67 312 -255 -163 -155 -148 -5 -201 -142 -41 -327 -127 -190 -240 201
    -268 43 -12 -54 -46 -309 -72 -119 -79 -25 -164 -43 47 -438 -11 -82
    20 -152 46 -75 65 34 -74 146 -7 66 129 -222 42 -75 -98 157
    -113 -17 -5 50 -95 8 35 -102 -66 -146 -360 46 -55 107 -35 31
    -169 12 54 -240 -60 -6 -71 -81 114 -91 -87 -144 7 18 -38 55
    -74 -75 -4 -1 -119 -182 -158 -123 -23 55 -197 -26 -53 -165 23 77
    -30 20 -79 19 -24 59 -88 58 96 -48 39 -201 62 52 -194 -96
    -56 -9 3 42 31 78 178 16 21 -79 -260 -81 -74 -216 -67 43
    -147 173 43 40 78 194 -84 -99 209 51 -69 156 67 106 -129 -27
    31 -42 -14 -56 -14 -72 -163 77 -84 81 -193 -69 35 -447 103 129
    -42 184 -248 11 28 34 -101 17 145 24 -91 45 168 104 -304 -65
    78 -77 -20 -178 31 -183 -73 -63 -25 -7 -104 -78 -97 129 30 -163
    46 -12 13 29 -80 -175 -123 195 78 73 -16 22 -179 -126 156 28
    132 -3 16 180 -70 338 -1039 -7 193 168 246 -27 137 280 59 -49
    -59 73 -49 -28 -62 -96 18 -77 -36 66 -6 288 -60 -168 277 12
    99 -113 65 179 -64 212 -103 -144 102 111 -67 -96 87 35 -4 -27
    -160 -31 -86 -103 3 -84 -4 -208 13 21 -48 200 -8 9 -131 248
    -66 -65 33 -63 -127 -86 32 75 -2 94 9 -3 101 -209 5 1
    -28 -44 25 -29 4 63 12 71 -44 29 60 -58 107 -99 -56 4
    6 -132 -1 -98 22 -26 -17 43 41 -14 -73 -43 -53 -155 -67 67
    114 48 65 76 -123 103 104 -20 32 -74 25 -82 7 164 -96 26
    142 -123 46 79 164 -2 -124 60 -10 -17 -50 -46 -127 -195 -118 62
    108 -90 -8 138 26 57 126 9 54 0 26 -206 -85 121 -62 -18
    -34 22 -24 -212 -137 -82 -221 116 1 94 9 -68 113 115 104 123
    -19 134 -268 -5 66 16 55 35 178 -68 19 217 150 15 193 -30
    15 9 -4 64 -113 -6 -171 166 -27 115 -92 65 -4 -220 -87 75
    -68 -39 97 -314 2 54 91 26 14 -2 -43 245 -49 405 -186 -4
    97 -69 -223 16 -79 -168 363 -55 133 31 172 -14 49 -104 98 -73
    269 -125 243 8 -74 -10 20 -78 43 -159 183 -139 -109 -257 134 -8
    66 -162 26 24 -50 230 400 34 71 86 18 -22 120 -136 176 221
    -95 -19 373 74 -131 44 147 43 -51 31 -102 -148 -146 27 427 -11
    -117 77 -130 97 77 166 49 12 113 150 -114 -19 73 -173 40 130
    101 209 -38 -117 96 148 -80 -7 -6 -126 114 93 9 33 72 45
    2 99 91 25 148 -51 -37 14 84 13 160 -60 74 338 35 -29
    71 0 -275 226 -76 -69 -26 92 -5 -117 -98 -245 -90 -203 1 223
    156 257 -20 245 73 -59 244 260 -104 292 194 244 134 -32 290 301
    42 123 -940 -96 26 -23 159 225 -525 366 64 99 -107 69 287 167
    6 20 -71 96 -6 -13 142 92 -144 93 172 109 76 16 89 177
    -17 -108 58 114 -128 17 -96 -47 96 -49 -123 -23 68 -89 -181 -167
    334 360 -923 2 -61 63 703 480 -1065 931 512 549 103 -65 791 828
    159 152 86 124 -9 22 9 127 157 72 180 62 264 -33 111 198
    57 209 491 299 -85 -84 64 53 436 -23 100 68 436 14 -4 97
    -337 -28 -665 -527 48 -38 277 213 -640 392 -246 230 -531 58 128 219
    38 187 98 181 -65 6 110 106 243 87 103 79 164 -98 97 50
    -13 82 -22 18 -159 -68 48 21 3 163 -101 120 -70 -20 52 61
    152 60 15 54 96 26 75 200 -111 200 40 95 115 -81 125 90
    120 85 444 503 -265 -54 -172 -217 622 -134 -58 -121 500 48 -150 -183
    -72 11 34 51 34 -66 15 17 -78 -84 -59 -55 29 -25 -46 -78
    153 115 -138 11 16 -92 195 189 -59 99 59 79 20 -11 73 189
    546 619 561 624 -157 21 285 307 430 221 387 462 825 35 357 212
    17 5 7 115 -68 22 133 58 -115 131 124 42 9 33 100 48
    72 42 166 66 -20 47 -25 60 232 73 91 -14 146 55 120 112
    158 88 125 -8 7 -73 178 166 150 149 -51 136 158 28 202 204
    97 108 192 151 -13 -45 113 7 141 -3 5 -10 72 -41 54 79
    -63 222 -298 -398 -105 -83 283 220 -350 400 -133 303 -218 39 278 329
    272 306 14 323 20 -84 103 164 79 137 199 248 246 0 260 187
    117 189 -500 84 -94 15 310 266 -466 431 302 343 71 -89 370 371
    51 72 124 95 47 -82 41 -30 189 90 118 -16 49 -98 71 17
    168 69 42 83 -10 -74 238 122 74 118 171 204 -13 13 241 236
    69 67 -49 102 120 -48 -6 19 -9 -147 -127 -18 144 -35 27 -115
    -215 -90 274 -38 17 18 -158 -163 312 -175 -206 -231 -26 -61 -212 -256
    142 85 -117 120 97 -2 201 73 -146 83 186 222 105 -64 139 206
    212 146 -261 158 -280 -21 202 173 -111 214 136 240 164 26 262 146
    367 254 414 456 -48 90 167 228 275 164 228 279 483 77 270 237
    161 145 159 250 154 -14 -58 78 -8 -32 32 174 213 -92 72 114
    133 123 273 210 208 16 42 7 252 -14 153 152 113 -38 -25 56
    235 341 478 275 -121 34 209 296 431 106 305 250 292 16 277 312
    -76 -99 117 -143 283 -72 -209 -122 -147 -165 -447 -251 -37 -81 -114 -79
    -223 -146 -97 -246 -99 -243 398 -446 26 -323 137 -132 -80 -72 -269 -139
    -237 -174 438 -402 -388 -82 -238 -341 -294 -293 24 -370 52 -10 -319 -193
    -299 -191
  # The odds that a function match is right.
  matches: |
    -128 327 -202 -49 -16 -89 287 -86 135 -105 58 49 -170 -254 374 -161
    -139 -94 -103 -17 275 -127 40 265 31 -69 -143 -94 -180 -119 -104 -272
    -46 -141 110 -68 -208 -15 -95 -19 -95 -219 -94 81 17 56 131 21
    15 27 25 -141 -84 72 -135 40 14 3 -61 36 33 -64 82 13
    46 287 72 29 220 156 119 27 -144 -92 -148 288 -83 -38 -85 98
    89 -25 -36 -326 -47 69 16 90 122 54 -24 36 -82 -34 3 -15
    117 -116 15 60 -122 197 90 120 -215 65 -241 195 29 79 -106 128
    -23 -4 -89 -260 -84 67 88 51 -100 115 28 160 -88 -14 54 16
    159 -237 62 -51 3 390 -175 168 -300 150 -104 -110 97 175 -141 311
    231 102 -4 -217 -65 157 208 -156 -223 130 203 247 -94 240 105 266
    55 252 74 1 344 -122 93 -116 204 -135 21 55 -25 -138 -321 -99
    -8 25 34 -119 70 44 217 101 64 -8 -170 13 12 97 -106 85
    -43 -225 14 -38 -297 -55 95 26 -35 29 -471 38 27 -40 132 -38
    54 84 42 112 -35 -89 -938 186 -245 -106 -79 -33 -119 -130 -132 -27
    -283 128 -73 -1 179 46 38 -158 107 -150 2 -31 -49 -194 124 -12
    -64 -75 -83 -542 24 37 -129 -14 78 14 -62 -18 35 9 153 -22
    -156 -448 158 -17 -161 148 -342 271 292 17 44 426 255 170 -297 244
    60 115 -23 -471 -96 78 -307 -214 227 144 137 88 52 108 372 276
    -194 2 105 -6 -62 -121 -25 54 75 150 -45 -41 83 112 -2 191
    113 72 -82 267 -136 185 10 0 -147 106 28 76 187 217 -3 69
    -94 182 172 -30 100 -217 27 115 32 87 166 -41 59 168 -55 -21
    113 112 33 418 54 191 -37 -98 87 188 160 146 224 123 78 211
    215 177 99 -72 187 -181 -119 138 -238 199 306 -95 168 141 100 124
    170 153 -39 235 133 72 7 -193 -205 105 96 116 280 173 -45 175
    143 244 -97 -88 -150 -12 74 -107 160 18 116 -375 -85 77 113 47
    135 -119 -49 -14 -277 30 418 157 5 163 25 87 -74 86 -64 83
    19 -41 -65 -60 -86 -36 -406 -159 117 -48 -71 52 -93 -235 170 -130
    -58 19 -19 -133 160 -199 -40 -417 -17 -28 -30 -154 -157 -82 -150 -202
    33 144 -5 -17 -132 390 74 79 403 78 -181 8 -8 -371 79 6
    -8 83 -45 40 26 -19 25 -257 145 -55 -51 85 38 52 -83 54
    -62 -599 -155 6 -220 -529 478 -151 39 -129 -505 110 -224 -97 101 -208
    -261 -307 -22 64 230 -154 -128 393 55 -176 -133 -193 -5 -280 108 -154
    -147 217 128 22 124 324 155 212 50 132 176 231 157 142 114 73
    103 280 -48 204 81 103 -66 215 234 9 113 -82 137 80 313 89
    168 -87 141 -67 165 344 131 110 39 142 287 -16 19 -10 -16 163
    239 -41 46 110 139 199 93 267 -248 182 214 78 -82 200 -477 237
    -106 -165 -142 172 -26 -146 -27 19 7 -54 -101 -58 -6 -77 -65 3
    128 417 291 -286 277 316 341 320 32 257 291 -32 419 21 408 317
    605 -614 -614 415 -533 -677 -348 -406 -28 -468 -765 84 -752 18 -814 -640
    -303 27 80 -51 79 106 122 168 -27 165 91 26 75 -9 135 132
    61 6 -58 76 -78 -47 9 -51 7 -22 88 -40 -62 15 79 2
    381 -482 -417 231 -66 -494 -85 -189 46 -306 -255 -10 -293 -97 -277 -262
    -174 477 599 -304 570 662 609 574 -16 565 627 -14 644 -82 706 733
    304 -262 -519 177 -363 -531 -135 -70 18 -145 -426 -104 -475 27 -485 -614
    -449 59 57 20 104 207 55 -44 17 55 72 -39 53 -11 105 126
    -371 629 587 -598 629 692 622 637 -84 599 546 -19 439 -96 642 517
    -201 160 152 39 -9 69 161 166 43 100 125 -40 99 38 68 76
    692 -465 -311 534 -237 -306 -477 -340 -79 -485 -364 -70 -501 -65 -400 -203
    -520 -126 21 206 135 -33 -47 20 -76 -87 16 48 -111 -19 64 91
    -481 81 55 -32 84 92 11 119 -60 101 86 -20 -33 62 164 -11
    -327 143 224 -68 117 276 140 108 -106 158 281 -42 221 24 201 268
    256 -122 -459 19 -366 -417 112 145 -13 -44 -343 72 -249 -112 -428 -454
    -52 85 215 88 157 262 38 -57 56 -47 131 -43 163 -69 177 238
    26 95 94 -20 -27 168 72 119 -74 135 195 -65 163 -40 122 151
    -546 78 124 -100 49 -32 139 80 44 6 60 -1 75 16 -36 5
    -59 -49 -40 -71 20 -38 38 70 27 82 15 32 -89 69 -88 20
    -584 487 -37 -646 -143 23 553 551 64 558 81 -33 200 -90 81 -128
    52 33 -250 54 -157 -297 147 112 -52 97 -227 58 -136 -43 -197 -243
    115 44 185 14 164 166 24 178 -111 143 104 -22 149 -74 75 21
    1037 -236 -236 310 -176 -361 -277 -301 72 -292 -188 -31 -236 54 -292 -255
    12 -335 -488 349 -468 -559 -222 -197 -98 -302 -545 -78 -422 -27 -597 -589
    -294 397 420 -382 419 437 543 526 -38 496 522 -23 386 12 428 590
    88 85 166 -1 169 138 95 10 -12 91 79 35 122 22 142 30
    -178 -17 130 120 -92 164 105 25 -104 113 148 -61 23 38 74 44
    157 45 142 61 131 172 -24 54 43 58 129 -66 142 56 129 167
    139 266 122 -482 171 149 359 333 -104 345 124 12 313 41 286 214
    176 192 215 17 86 91 247 127 24 104 114 -53 122 -40 100 138
    -438 443 450 -507 581 371 470 432 -55 443 378 28 389 40 393 527
    14 274 198 16 210 234 148 164 -116 270 246 31 219 4 302 173
    -25 187 -1181 -1341 357 -391 536 -513 -670 371 542 -307 630 -787 411 -185
    359 -196 1 -21 386 -368 571 -565 46 89 510 -431 -55 -73 503 -504
    608 -479
