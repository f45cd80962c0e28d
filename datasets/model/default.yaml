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
  most_loss_per_gain_in_doubt: 0.8 # the same for a heavy function, if the repair is forecast to lose over doubtful_loss
  heavy_share: 0.06 # of the weight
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
    -35 41 6 -21 -13 -19 3 -59 -8 46 -4 2 26 0 -58 0
    12 45 31 14 0 0 -10 3 -18 15 46 -7 -2 -62 -20 -22
    -40 -26 95 -103 58 -12 106 -14 7 -81 44 7 127 0 -51 -85
    37 -109 -165 35 0 -97 -27 94 25 -207 -52 172 -85 48 7 -131
    -20 32 64 47 17 -54 13 -21 -44 68 4 3 -51 0 -114 -35
    26 66 122 28 0 12 31 18 -78 75 71 62 145 -57 8 29
    -14 53 26 37 4 -4 89 -9 -5 -15 -29 -58 38 0 -12 -19
    22 -39 90 20 0 -27 6 17 24 39 19 -2 78 -53 -71 -32
    107 -17 41 -170 62 60 63 14 49 -27 -14 59 133 0 142 38
    45 -44 -147 45 0 -16 13 113 142 -94 -4 -92 -214 104 45 -25
    12 0 60 1 34 -15 53 -14 30 -22 48 -3 7 0 3 -46
    7 -25 -69 8 0 -20 27 -14 13 2 -27 -1 -10 32 -2 -3
    3 20 4 14 -21 -5 15 19 -2 -23 -30 -2 19 0 -5 -39
    -8 -30 -8 -9 0 40 11 -9 23 -3 -17 -31 -43 4 -42 -13
    24 50 -12 -55 -26 -52 20 17 -6 -72 -13 20 29 0 -18 82
    -52 -61 -59 -51 0 -23 53 18 0 -2 -76 -60 12 -2 0 -8
    29 -8 20 -57 17 64 -55 31 28 -17 -63 -11 42 0 78 78
    -14 -17 -14 -14 0 -18 37 -4 -46 -52 -22 -152 -44 -1 -2 -21
    41 -22 75 -76 22 34 -10 5 12 -21 -57 -4 53 0 60 81
    14 -31 -38 15 0 8 40 41 17 -11 -14 -45 -89 31 -35 -1
    -66 9 22 -49 2 2 -9 -74 25 55 -36 -24 35 0 -65 39
    11 49 10 12 0 -14 11 -10 -6 -16 50 -15 -35 -84 -39 -23
    35 -35 -48 19 -30 133 -13 -10 97 48 24 -22 -5 0 -4 47
    -48 41 62 -48 0 -29 -187 -13 -10 13 59 20 18 17 36 62
    36 -30 -49 7 -76 162 -43 -67 126 82 49 -31 30 0 -52 -43
    -69 86 104 -70 0 -49 -193 -61 32 -10 85 2 -19 -21 34 67
    95 -19 -58 -10 -73 96 20 -130 211 125 105 -22 109 0 -46 -19
    -89 93 14 -87 0 -115 -81 -54 94 -65 139 31 -35 -49 44 124
    60 -47 -21 23 17 163 -38 -31 79 29 39 -16 -21 0 -73 44
    -22 36 58 -23 0 -30 -217 7 -2 -28 28 20 -26 -21 12 -1
    -10 -8 59 -14 32 33 -15 12 2 22 -26 -26 29 0 -21 57
    14 21 14 13 0 4 28 -30 30 10 6 31 -1 25 -22 19
    5 -51 30 19 36 27 -34 32 68 14 -36 -28 -41 0 0 48
    1 8 -12 1 0 8 49 -13 -24 -9 7 -6 -14 37 -44 27
    -39 31 18 -17 5 -19 -10 -56 -13 54 11 7 10 0 -46 21
    25 52 41 26 0 -24 -5 15 -36 14 52 4 1 -55 -8 -22
    7 -46 42 9 56 83 -31 24 72 40 -49 -36 -3 0 6 169
    14 37 -8 14 0 -12 61 -18 -20 -29 26 -9 -9 4 -42 60
    -9 70 21 -51 8 26 14 80 -48 1 -37 8 65 0 -7 133
    -8 1 41 -5 0 -67 45 -37 -53 -1 -31 -9 58 -7 -1 63
    -42 -12 53 20 4 20 -61 -12 10 -11 -10 -20 15 0 -15 25
    -7 -7 -1 -5 0 2 21 -26 -38 5 -13 -3 -27 -34 -5 6
    -9 -48 35 19 78 -39 -89 -36 30 85 -75 -85 45 0 -48 170
    28 81 29 32 0 15 -9 0 -65 0 75 -56 -37 -54 -60 36
    7 -12 27 -16 0 20 -34 -21 31 23 -22 -53 27 0 -32 24
    -6 17 -24 -5 0 28 20 -19 -5 12 25 -2 18 -16 -46 27
    -46 -145 80 -62 127 -69 -16 -5 73 76 -115 -41 41 0 -26 192
    64 52 -133 67 0 -97 -42 100 -11 -104 68 -113 -73 -46 -34 22
    -13 -22 40 -13 16 22 -32 -7 20 9 -17 -28 7 0 -19 26
    9 8 -34 10 0 17 22 -15 -24 1 9 3 -1 -11 -17 19
    -8 -74 -23 1 -29 12 78 -39 -24 13 -28 -32 34 0 -35 -18
    -47 -2 -81 -47 0 21 -40 -44 52 -23 17 36 -19 -9 -47 30
    18 -43 -18 43 -63 45 -8 -14 -56 40 25 -28 54 0 3 -23
    -51 33 -79 -49 0 13 22 -49 39 -20 41 52 -30 22 -18 39
    24 50 -67 80 -73 73 -75 -65 -59 93 -1 -95 107 0 -74 -43
    -80 96 -12 -79 0 72 -45 -108 101 95 97 47 -48 -40 -116 80
    36 32 -6 29 -12 4 -17 -9 -54 -25 22 -2 -27 0 12 7
    -16 -19 4 -17 0 1 -29 -19 4 45 -19 24 10 -4 7 -6
    64 -73 -16 38 -12 180 -37 -59 -21 37 30 -50 44 0 -65 -17
    -24 44 -84 -26 0 1 -73 -34 58 -38 23 10 -35 -58 -71 10
    -11 8 -29 6 5 -32 -18 26 49 -17 -11 -20 -35 0 -24 -39
    28 -7 19 28 0 25 -9 22 -41 -5 -12 19 19 -6 -42 -76
    21 -20 -22 -38 6 -58 -6 -10 -13 21 5 -2 -43 0 -18 21
    -6 29 24 -6 0 50 0 41 -30 27 26 -7 5 48 -21 16
    19 19 -3 -20 -50 -23 -25 -27 -6 4 17 -48 -21 0 -37 13
    -19 -18 23 -18 0 49 -31 -3 4 31 16 39 70 -12 -11 -4
    11 -11 37 31 -1 -7 15 33 11 -30 2 -22 6 0 21 -13
    -13 -14 -59 -11 0 -92 -4 2 -20 -57 -35 -49 -70 -15 1 -29
    -44 -1 30 21 -18 17 19 -20 20 -57 26 -39 21 0 19 -90
    -23 -63 -8 -23 0 -48 -37 -1 -32 -22 -58 -39 -19 64 -30 -48
    -20 -24 23 33 -4 1 -28 -36 -3 16 54 -18 -75 0 -15 -16
    6 8 28 7 0 45 5 1 -48 22 27 39 39 -22 7 8
    -11 47 -70 6 -31 22 33 15 -24 22 -22 13 48 0 -1 -7
    -14 23 22 -14 0 -5 -34 4 36 11 30 -22 14 -44 21 28
    -18 12 -24 -12 -66 -32 3 -3 -28 -11 -32 14 15 0 -24 15
    -35 -15 -10 -35 0 31 3 22 8 -2 -2 -2 21 -22 -19 -11
    87 17 -62 20 -76 -17 19 -2 9 80 -46 -49 -24 0 6 29
    -77 83 23 -76 0 90 6 -25 0 100 81 40 55 -2 -76 123
    183 77 -63 -9 -131 -27 102 48 -71 112 -112 -81 99 0 -72 36
    -87 110 -54 -88 0 15 10 -63 173 -22 90 -77 -96 -126 -70 -133
    -23 -7 -21 -35 -54 33 -13 -8 7 -38 -13 19 -16 0 -9 9
    -45 -27 21 -45 0 -6 -8 -22 -24 -5 -58 -36 0 -68 14 -10
    65 9 2 -17 48 -50 36 -45 -3 44 -6 -24 36 0 21 -73
    69 31 10 67 0 36 -7 77 54 5 49 -57 -22 7 -14 -125
    163 36 -36 5 -61 -38 46 42 -40 117 -66 -49 66 0 -101 50
    -38 102 -7 -40 0 38 47 -60 170 15 96 26 -101 -135 -24 -90
    -28 28 -7 13 -44 -28 -24 -39 -13 -77 30 -19 -26 0 -52 -21
    -65 -67 -2 -63 0 -95 -38 -49 -94 -40 -85 -8 -28 -43 -25 -31
    25 3 26 -50 29 -38 25 -53 -29 -4 73 -14 42 0 57 -108
    49 -16 -49 47 0 -12 -62 85 -12 -26 25 -54 -32 37 -3 -77
    19 33 19 21 -2 -6 46 -46 5 60 0 -1 58 0 -27 -10
    20 54 7 22 0 -34 -35 17 18 -26 65 -35 -38 5 -11 -13
    232 147 -92 106 -232 -73 83 -228 -90 235 -152 -205 137 0 -212 63
    -213 229 12 -212 0 44 68 -213 215 45 208 -141 -36 -258 -208 54
    198 135 -18 101 -99 -75 75 -39 -127 152 -76 -147 132 0 -100 37
    -112 139 -11 -110 0 59 74 -108 216 63 138 19 -63 -85 -145 55
    -35 6 42 21 -4 -34 22 -13 28 -46 51 -1 -39 0 -14 -65
    -28 -40 -26 -28 0 -7 23 -96 -7 11 -66 38 16 -8 9 -16
    74 -24 -56 -83 -90 20 62 -84 17 39 -89 103 20 0 -37 29
    -78 3 -24 -76 0 -3 55 7 -31 17 83 10 65 27 66 113
    27 -47 4 2 13 -1 10 -19 44 13 -6 20 -42 0 -37 -10
    15 7 -12 12 0 11 -17 -1 -29 -23 14 3 63 -17 3 15
    5 -50 15 14 34 33 -7 -9 11 -21 16 -1 11 0 -17 -8
    9 -8 -13 11 0 -51 2 15 0 0 -18 27 -10 4 7 -8
    -13 48 1 -26 15 47 22 -5 15 15 -35 -74 -77 0 -4 45
    1 11 15 0 0 -31 26 29 -9 46 20 -34 74 24 -73 8
    68 -1 -102 -122 -107 65 108 -103 43 39 -123 59 -67 0 -67 56
    -100 1 -22 -99 0 -3 70 41 -76 47 91 9 145 11 2 149
    102 48 -81 -98 -147 39 78 -97 -19 78 -113 -5 -86 0 -53 127
    -93 30 -20 -90 0 22 53 36 -65 106 138 58 129 67 -21 172
    169 -87 -126 -284 -177 80 123 -255 101 40 -190 207 -83 0 -210 88
    -184 -20 -60 -181 0 38 49 149 -65 6 108 5 118 -12 37 143
    -19 -78 52 109 59 -50 109 -10 94 144 42 -92 -127 0 -4 -27
    61 143 -122 62 0 -79 -54 -190 -105 -50 116 -76 104 -59 -67 26
    -12 -125 60 61 27 -41 60 -27 78 93 54 -112 -100 0 -39 -69
    33 89 4 33 0 -26 1 -159 -90 4 70 -15 70 -40 -47 13
    41 -90 26 62 -44 -9 50 -8 91 20 41 -110 -33 0 12 30
    -35 21 -72 -33 0 39 -34 -13 -78 -17 12 -29 39 -37 -53 70
    -17 -11 49 36 7 -54 36 5 39 -7 52 -34 -57 0 -16 -31
    -14 4 -65 -14 0 -4 31 -120 -48 -5 -27 15 56 7 -26 -16
    -16 -12 -21 13 -79 -41 8 43 22 -106 14 -14 31 0 30 -44
    -63 -101 23 -61 0 -23 75 58 14 -38 -106 33 -21 19 5 -6
    -61 -66 59 112 49 -62 71 -33 101 88 56 -100 -109 0 7 -21
    40 80 -105 40 0 -84 -55 -184 -108 -54 63 -108 77 -78 -51 -24
    -24 -2 48 89 68 -5 64 11 21 63 47 -67 -70 0 0 4
    32 62 -59 33 0 -27 -45 -118 -57 0 39 -8 88 -15 -38 67
    -65 -4 6 27 -38 -7 -33 -61 27 -84 25 -42 8 0 -20 -85
    -30 -79 -66 -30 0 -26 -34 16 31 -34 -68 -14 -33 -17 1 -55
    -25 41 -37 33 -54 20 -10 3 -43 22 -13 -15 5 0 -36 11
    -13 35 61 -11 0 9 4 -17 -73 19 19 -75 59 -64 -15 -19
    7 48 -11 31 -78 12 89 49 -60 51 14 -7 93 0 69 -32
    12 65 -67 14 0 -44 25 -8 64 -42 36 -120 28 44 42 22
    54 -25 71 -20 130 99 -60 87 42 -96 54 87 3 0 27 73
    60 -79 28 61 0 -27 81 87 17 -2 -100 146 -10 99 25 57
    -95 -69 -44 -43 -57 32 13 -8 28 61 8 19 -7 0 -61 -8
    43 98 -136 46 0 -15 1 31 14 -78 70 -60 -47 2 -53 -3
    -36 26 -18 12 29 14 35 -3 -17 55 45 21 24 0 -2 2
    53 68 -29 55 0 -93 -25 33 -23 -13 54 -31 18 -16 26 15
    54 -18 25 45 16 -57 27 -45 -52 91 23 5 -12 0 -7 -194
    76 64 -6 77 0 74 -89 46 56 -3 108 -41 36 57 -11 -42
    9 -12 -3 -4 -6 -29 2 -5 7 -8 14 -4 -8 0 3 -10
    -5 -9 -11 -6 0 8 -17 0 10 1 -13 -10 1 -3 -1 -30
    -20 16 24 26 18 -36 16 24 -10 -11 -30 -34 -16 0 7 42
    10 -38 -1 9 0 -17 10 7 -18 22 -18 -61 -10 -12 -19 -16
    -1 -96 62 -44 43 36 -114 28 44 9 -111 11 -10 0 -34 95
    5 22 -25 6 0 -37 98 16 -17 -21 -11 -95 -54 -75 -37 27
    -3 -6 -28 -15 2 8 -15 -105 -15 14 -20 -25 38 0 63 -20
    -37 -7 23 -39 0 18 15 -63 16 31 21 14 -11 -56 97 17
    -9 -55 -39 6 -9 40 -18 -81 78 -6 24 -15 -9 0 55 44
    -22 -15 -27 -22 0 91 -96 -7 20 -14 0 -7 -5 -74 56 20
    40 10 -51 -10 0 -28 -40 -15 -19 -4 4 -13 5 0 14 4
    -23 -1 -11 -24 0 2 -15 -10 -22 30 5 -8 2 -13 23 31
    51 10 -54 -7 -10 -12 -46 -33 -12 2 5 -15 3 0 7 -6
    -30 6 -14 -31 0 4 -11 -17 -26 26 12 -17 2 -30 19 39
    -18 42 12 22 -32 -53 43 -3 -43 7 31 31 -3 0 8 -83
    18 -1 32 20 0 16 -27 13 19 22 14 16 15 6 35 -43
    24 51 7 -20 7 26 -37 -33 3 49 -7 -2 9 0 -32 5
    13 45 42 16 0 37 -4 10 51 22 51 2 -19 -15 -20 5
    18 -12 -58 -92 -68 5 36 -72 17 17 -45 -59 -48 0 8 64
    -75 -27 20 -74 0 -71 -23 69 -35 59 41 -21 28 -33 48 73
    20 18 -43 -57 -39 -17 6 -99 15 53 -5 -7 8 0 33 18
    -25 35 14 -26 0 -29 -50 -11 -13 24 67 -58 -43 -74 44 55
    -33 6 0 39 17 26 -41 65 6 -45 -13 7 -67 0 -20 17
    1 -52 19 3 0 86 -5 15 -32 13 -69 42 89 14 5 4
    -6 -4 58 2 54 27 -7 85 51 -25 59 12 21 0 -52 -105
    29 10 -26 30 0 32 6 43 -95 -33 -26 120 62 126 -20 6
    25 67 -10 -13 109 1 69 228 -6 -63 40 4 87 0 121 -106
    45 -103 -28 43 0 -27 -76 62 27 13 -52 130 -44 179 47 7
    -23 -99 -101 -79 20 33 22 37 49 -10 0 44 4 0 -55 21
    32 43 -118 33 0 -22 10 21 6 -125 2 -102 -93 -17 6 -29
    19 7 12 -72 51 20 -31 -67 65 -2 -8 -19 6 0 -69 10
    26 -26 -32 25 0 15 -59 11 6 38 9 50 -68 -12 -62 -44
    35 58 -24 -14 -72 -35 29 20 -30 52 -50 -6 20 0 27 34
    -33 45 21 -30 0 101 61 -10 108 42 50 -34 24 -45 15 18
    -27 61 -61 -7 -34 0 110 -143 -58 72 -7 -35 84 0 11 -68
    24 74 37 24 0 -245 -86 -3 1 -18 92 -118 26 -112 22 34
    5 -32 -16 -11 42 -39 32 7 42 -37 -32 18 46 0 27 66
    -3 -51 -15 -3 0 -31 -40 0 0 -17 -49 45 -50 -20 48 2
    58 -16 33 -64 5 -15 -3 1 22 -17 38 16 17 0 -64 -3
    -1 10 -3 -1 0 -29 -34 10 -28 10 -13 36 -36 24 26 -15
    -47 12 -28 -15 -42 -31 8 -18 10 -48 49 23 10 0 -33 -91
    -16 -46 58 -15 0 -21 -122 43 65 -35 -45 45 -88 72 14 -58
    -28 -24 56 -5 57 -16 -94 36 -9 -39 74 65 -47 0 -66 -60
    47 -47 30 48 0 69 -24 70 -54 58 -31 217 -21 99 38 -14
    -71 -88 57 -65 17 25 -66 31 81 15 -145 -6 -3 0 -3 99
    10 16 -43 12 0 -77 59 19 -35 -50 12 -61 -30 -32 -105 18
    -21 9 34 -49 36 50 47 24 -78 -42 -36 40 -4 0 19 7
    27 -46 0 23 0 -85 -22 32 17 -92 -51 7 -25 -3 38 -76
    -57 -5 16 -27 48 -105 45 11 -7 28 -36 -49 11 0 -62 -6
    48 29 -40 52 0 -46 63 -6 -30 -100 23 -36 -4 -9 -83 -53
    3 12 22 -2 21 -17 7 43 -32 -34 -29 18 -1 0 31 10
    19 -19 -4 19 0 -39 -4 36 -11 -36 -33 10 -5 23 -5 -25
    1 18 10 -6 6 -15 2 21 -20 -30 -35 0 11 0 13 -14
    10 -18 5 9 0 -28 -11 23 -7 -24 -28 1 -7 16 -26 -30
    11 20 -4 21 -12 -28 32 9 -67 5 63 36 -13 0 -7 -55
    23 5 -6 23 0 24 -39 28 13 13 5 18 4 2 49 -12
    52 -13 34 -36 31 22 -53 22 27 45 5 60 34 0 -1 32
    65 50 -32 67 0 0 64 64 65 -3 49 10 -85 39 -12 -2
    -123 52 2 -41 36 23 -97 45 -23 -71 26 79 86 0 -38 -48
    24 -77 21 23 0 -108 -79 5 -2 -60 -81 14 -101 13 105 -116
    -84 -27 47 -27 91 -4 27 73 -29 -24 -12 19 4 0 -7 -50
    81 -24 45 74 0 -75 -23 40 -30 -43 -22 28 -81 70 -11 -89
    94 35 3 -12 -33 -53 13 -31 -4 0 -31 -30 -39 0 -24 29
    -27 6 -70 -27 0 91 57 -9 19 42 1 -4 142 -12 -49 17
    48 39 35 -43 13 18 8 19 17 10 -9 -33 16 0 59 17
    -36 16 -39 -38 0 47 5 -29 18 36 31 -28 40 51 -6 51
    107 8 20 -31 -39 -25 58 -24 3 44 5 39 20 0 -6 18
    -18 43 -28 -18 0 2 16 2 77 -15 47 -15 -4 -5 22 25
    -51 47 43 36 -107 8 -2 -31 -36 71 9 -34 20 0 -2 -39
    23 68 15 28 0 55 -15 18 51 76 73 99 27 59 -68 34
    -68 25 36 10 20 -37 -45 -13 -35 35 9 33 4 0 32 10
    54 25 13 55 0 -8 10 39 -14 26 27 -31 -44 -38 48 -34
    -56 -22 54 -58 23 -42 -99 -40 -25 -6 66 71 -60 0 -2 -39
    55 1 9 56 0 -9 -1 59 -94 28 -7 57 -29 -15 52 -73
    -36 34 -10 97 -2 -40 85 -4 -29 -3 -41 -38 38 0 -29 40
    -41 8 57 -40 0 -65 47 -39 -47 -92 4 -71 35 -39 -38 -4
    -39 6 -1 -4 32 -4 29 -11 9 -52 12 -35 22 0 38 20
    -7 -43 41 -10 0 7 -7 17 -6 -35 -54 22 -10 21 -53 -23
    -94 26 52 0 37 11 45 36 -42 -46 -44 -63 -2 0 9 65
    -13 -53 -23 -15 0 37 10 -14 -28 12 -43 -6 74 -6 -42 0
    -45 19 -10 -37 -42 -35 -33 -25 -57 -19 10 30 16 0 0 -37
    6 -3 -21 5 0 147 18 21 53 2 -13 -59 37 -32 26 -98
    29 62 -66 31 -85 39 55 -15 -17 61 -30 -37 78 0 -33 -3
    -24 67 19 -23 0 27 -16 -34 24 3 60 -74 42 -53 -16 21
    57 36 41 43 30 37 0 22 20 59 0 56 43 26 41 0
    -128 -134 376 372 -47 372 0 382 -163 -129 -41 -132 416 357 407 0
    -120 -187 80 89 -171 87 0 106 -283 -114 -196 -122 106 41 98 0
    100 87 -33 -46 78 -43 0 -102 85 102 61 99 -19 -21 -23 0
    284 279 -126 -147 261 -179 0 -193 282 283 274 284 -143 -159 -141 0
    135 145 190 174 140 166 0 42 158 133 124 135 104 195 122 0
    -202 -204 3 -8 -81 -2 0 56 -276 -191 37 -208 117 -52 86 0
    -102 -164 176 177 -184 189 0 201 -167 -99 -216 -102 176 196 179 0
    385 387 -46 -90 389 -114 0 -90 391 385 400 385 -78 -125 -76 0
    -154 -179 80 73 -199 70 0 66 -170 -152 -315 -156 154 57 134 0
    111 98 84 86 31 89 0 88 109 109 -49 112 63 106 68 0
    123 113 -47 -64 123 -111 0 -158 107 124 134 123 -2 -172 -10 0
    146 121 -109 -102 142 -136 0 -165 95 149 140 144 -55 -215 -63 0
    -104 -118 178 176 -156 172 0 161 -110 -104 -234 -104 188 166 189 0
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    301 285 -230 -239 303 -218 0 -139 283 304 325 299 -181 -316 -188 0
    148 210 175 186 161 195 0 123 266 141 105 153 69 253 94 0
    85 76 71 65 76 57 0 24 73 86 68 84 55 63 58 0
    131 122 88 90 60 91 0 92 142 129 34 133 60 105 67 0
    -97 -175 -94 -83 -179 -123 0 -137 -285 -89 -261 -99 3 -192 -23 0
    85 76 67 61 75 53 0 17 73 86 67 84 52 60 55 0
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
    -220 -291 139 141 -272 156 0 192 -320 -214 -292 -224 197 97 181 0
    46 13 -269 -263 42 -239 0 -69 -16 52 82 42 -119 -331 -149 0
    141 129 71 78 139 65 0 -62 128 143 131 141 17 84 31 0
    -134 -201 301 300 -236 311 0 328 -165 -132 -177 -134 304 313 304 0
    -111 -182 97 103 -201 116 0 150 -264 -106 -281 -113 127 92 113 0
    109 95 90 92 36 95 0 92 105 108 -31 111 69 106 74 0
    370 361 -321 -340 385 -348 0 -319 348 372 401 368 -212 -414 -221 0
    -113 -167 241 244 -248 252 0 252 -122 -112 -301 -113 236 263 236 0
    451 464 -43 -61 466 -110 0 -138 472 450 481 452 -65 -177 -54 0
    117 102 -115 -121 129 -160 0 -200 79 120 136 115 -57 -263 -68 0
    -38 -36 233 230 -98 232 0 250 14 -44 -71 -36 261 228 254 0
    -43 93 -344 -218 -381 -362 361 -295 345 -313 -401 -368 340 -370 0 0
    376 -383 -433 -485 -340 -205 -535 -533 -346 -226 329 -69 328 -517 339 -117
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
    176 140 -119 96 206 -16 -26 216 166 311 -54 -8 306 293 -31 198
    171 198 -117 153 239 73 266 123 -178 326 206 265 157 190 145 -233
    -329 -2 207 -390 26 256 100 57 24 -98 366 63 -103 -26 -44 165
    -90 77 151 -15 -284 334 -52 10 359 -102 -255 -79 3 72 -70 98
    -581 89 74 -1063 112 172 -5 112 63 30 104 140 -34 12 -107 168
    11 139 62 73 -449 166 -34 12 314 12 -331 57 171 147 -90 -163
    277 -102 34 217 58 188 17 111 76 164 29 83 156 194 -93 124
    -53 73 -68 130 210 150 114 52 -6 121 93 132 99 -18 211 -177
    120 11 -77 303 129 -284 -89 177 20 208 240 37 193 38 -9 239
    493 223 193 8 139 26 -13 75 100 73 430 138 109 251 185 -145
    -94 53 105 -210 -70 -354 153 -376 -8 -158 -444 -48 -39 -443 -5 -400
    82 -181 237 -363 -175 -364 -194 -24 -138 -92 -155 -214 -240 -198 -287 295
    -41 -124 50 -290 -95 -374 103 -200 -40 -51 -301 -53 11 -336 -59 -201
    151 -125 281 -262 -139 -346 -199 -16 -177 -148 -48 -227 -125 -176 -216 186
    -107 -33 -73 -228 -254 -222 168 -153 -124 -48 -29 -71 52 -198 10 -54
    65 -137 58 -99 54 -275 -123 105 -52 5 41 -77 113 -30 -105 160
    -206 36 -126 73 -129 -188 76 21 -73 -209 -38 -22 -103 -2 -85 -26
    -89 -108 121 -160 57 -358 -87 -131 87 -134 -145 10 -15 -75 123 112
    -67 -162 -116 1 -33 -288 -213 -84 -13 -15 -69 -68 -90 -71 -10 23
    -44 -39 -60 60 -84 -199 -140 -8 70 -96 23 -95 12 63 -181 -65
    -277 -56 -15 -9 -133 105 -84 61 -47 -43 -69 -114 3 157 -97 -14
    23 90 -26 19 108 -130 -62 34 241 35 57 93 73 54 -326 -26
    -200 -132 -98 -37 -30 -61 -428 98 -94 68 -133 -158 45 -1 65 104
    24 150 -194 -12 58 -191 -147 -4 156 -49 0 -30 194 147 -537 -101
    103 -143 -194 -78 -14 -192 36 -19 -42 -32 32 -76 -43 76 26 -53
    45 85 -67 -22 -268 -236 -163 48 32 74 -49 149 -220 -46 193 -30
    79 -19 42 74 64 392 -289 -63 58 96 45 -204 67 200 15 -34
    -45 82 -288 -101 -34 362 210 -64 97 131 126 326 -55 -180 169 26
    159 -208 3 281 -102 361 38 15 -15 93 110 -115 84 152 -55 94
    -257 63 -310 -33 55 -158 95 -141 86 16 -32 152 2 119 -420 184
    -48 -173 38 -20 -130 -199 -69 10 -31 93 28 31 90 -86 -6 -12
    26 -94 80 -84 26 -194 -77 65 -60 5 59 -64 102 -86 -80 3
    -16 -110 -31 -292 16 -142 42 78 91 -20 57 -59 -132 -116 5 64
    -11 36 145 99 -96 -255 105 6 55 -49 11 -293 -8 129 -93 5
    43 -60 -26 -391 109 -149 14 21 54 -16 -9 -63 -240 -196 2 53
    -33 -104 77 187 36 -85 180 18 70 63 79 -248 -44 63 -69 -2
    67 65 -28 -181 32 -34 17 23 88 59 -15 -67 84 110 23 74
    -10 35 -259 34 9 71 126 -6 210 -119 -4 192 92 -85 258 -20
    13 77 120 86 -380 68 38 305 -177 65 45 81 -58 265 -95 110
    -22 96 39 -368 57 -154 82 -51 103 14 -72 205 -94 230 -216 -42
    -8 -111 -96 -6 -80 -89 384 -190 244 32 60 142 56 -99 55 -10
    298 -273 175 33 33 138 68 -38 80 -155 143 -20 -44 -340 95 -117
    -113 -181 73 -20 132 6 73 4 89 68 -29 -11 156 -170 72 195
    -211 14 -127 112 -71 -114 -80 76 -11 11 65 -165 -99 14 36 -25
    -96 -121 -14 142 94 38 81 -82 135 93 -181 42 -153 80 1 87
    199 41 251 40 -14 28 -178 50 -114 -118 -112 -7 61 -242 -44 58
    13 128 81 56 214 19 -236 24 128 77 83 -87 91 36 -13 15
    64 74 -210 201 -179 222 -29 102 -39 -51 -42 -80 -4 -103 91 195
    136 249 13 215 97 -63 219 248 -104 291 187 229 124 -41 277 289
    43 118 -759 -60 -18 -23 160 221 -454 360 166 127 -75 68 281 149
    119 156 121 258 7 -13 158 143 34 58 256 181 268 15 114 224
    -59 -132 84 67 -102 10 -78 -56 114 -17 -134 -28 -2 -89 -170 -182
    321 307 -1171 -147 -3 63 772 480 -1034 1000 540 546 35 -66 817 822
    158 151 112 87 -73 22 31 155 133 105 121 71 224 -32 139 246
    112 304 509 378 -51 -84 90 110 461 -68 137 121 518 13 16 117
    -28 7 -409 -173 -83 -38 279 183 -397 381 -142 179 -142 46 102 178
    9 167 129 168 -107 2 117 100 226 80 104 74 147 -98 94 42
    65 150 27 84 -28 -68 82 69 60 185 -101 187 13 -23 97 98
    164 69 51 57 126 25 66 200 -85 186 53 103 130 -82 125 82
    -133 -174 194 0 -436 -57 -164 -274 384 -135 -193 -251 -91 46 -166 -258
    -174 -103 -43 -69 37 -66 -42 -63 -135 -110 -200 -172 -106 -25 -120 -164
    141 91 -222 -45 -78 -92 171 177 -174 100 40 75 -5 -21 68 179
    432 510 309 308 -124 21 316 298 306 270 338 433 527 42 384 222
    -24 -37 25 90 -71 22 70 -3 -70 51 55 -35 -19 32 24 -24
    93 80 237 87 4 42 -19 85 231 77 63 6 166 58 124 130
    215 141 30 81 19 -73 214 204 -63 178 -55 166 235 21 239 256
    124 148 206 191 -51 -49 155 38 175 16 77 36 96 -39 87 117
    -18 206 -306 -295 -200 -83 325 163 -708 447 -139 196 -96 35 203 228
    292 338 224 380 126 -84 98 168 81 116 187 254 296 -2 254 193
    174 246 -239 178 33 15 291 274 -172 362 309 363 180 -87 351 354
    186 257 492 472 21 -82 -55 -30 484 -65 112 9 420 -99 -36 -3
    230 123 -26 107 -120 -74 306 182 -77 180 224 262 32 12 301 305
    63 63 -15 63 91 -48 60 66 -70 -55 -116 3 105 -39 87 -67
    -224 -52 269 -32 43 8 -193 -219 283 -137 -209 -268 -28 -61 -248 -305
    115 58 -65 83 127 -4 146 49 -143 50 215 191 74 -65 102 167
    231 167 -253 197 -259 -21 164 155 -384 135 96 231 229 25 229 125
    229 123 285 278 -114 84 86 156 197 106 128 168 297 79 189 168
    121 125 205 230 129 -20 -117 48 -36 -44 -51 119 187 -92 25 114
    163 188 279 242 193 10 99 55 171 29 201 193 143 -38 4 117
    194 322 518 310 -288 34 88 212 493 -34 176 173 313 12 168 223
    -94 -95 28 -144 257 -79 -208 -141 -204 -79 -328 -252 -42 -87 -110 -102
    -233 -128 -119 -231 -99 -255 371 -399 29 -277 228 -122 -79 -72 -305 -147
    -237 -193 458 -401 -385 -82 -269 -306 -289 -298 -7 -312 55 -15 -313 -199
    -283 -225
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
