//! Sampled call stacks, with the frames that tail calls remove put back.
