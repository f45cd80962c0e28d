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

# Branch probabilities where no old count reaches.
prior:
  # Against an arm.
  dead_end: 4.0
  leaves_loop: 0.954
  taken: 0.287
  # Learning from the binary's own paired branches, by AdaGrad.
  rate: 0.205
  damping: 0.552
  full_weight_log_count: 5.88

# How far an aligned branch's odds are trusted in the fitted flow, from 0 to 1.
evidence:
  per_confidence: 0.826
  duplicate: 0.618
  caution: 0.134 # log-odds against a guessed jump, which would undo the compiler's order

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
  agreement: 0.05 # a probability this near the fitted flow's leaves that as it is
  least_new_share: 0.15 # an arm that the fitted flow leaves cold gets nothing below this probability
  least_loop_share: 0.08 # a revised loop is gone round, and left within a few turns
  source_cases: 1.5 # the source's share in a jump table, times the doubt in the rest
  case_error: 0.3 # the expected error of a table about which nothing is known
  anchor: 0.05 # the share of a sure loop header's count that is its old one
  ceiling: 2.0 # a loop that would run more than this many times the hottest old block is drawn back to that
  most_trips: 1.0e4

# Which counts are written.
output:
  least_guessed_share: 1.0e-6 # of the profile's weight; smaller guesses keep cold code among the hot
  least_sampled_count: 5.0 # the same for counts from clock samples, of which one gives a block about 40
  sure_confidence: 0.9 # a count on a block paired this surely is kept however small
  harm_margin: 0.01 # a function keeps its layout if its forecast loss is this much above its gain

# Buckets and the verdict.
ledger:
  strong_confidence: 0.6 # from here a count is `matched` rather than `weak`
  # A profile is of another program if less of it fits than this floor, plus this much of the squared share of lost names.
  foreign_floor: 0.03
  foreign_per_lost_name: 0.5

# The trainer writes all that follows.
calibration: { weights: [0, 1, 0, 0, 0, 0] }
networks:
  branches: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
  samples: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
  forecast: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
  matches: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
