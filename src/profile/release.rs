//! Which release of llvm-bolt wrote a YAML profile. Its header does not say, and a release takes only its own hashes.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{FunctionProfile, Hashes, Profile};
use crate::binary::{Binary, Cfg, DEFAULT_RELEASE, FuncId};
use crate::support::Problem;

/// Releases from 21 write `extern`, for an entry from outside that nearly every program has. Of those that hash a
/// profile's code alike, the first is taken.
const WITH_EXTERN: [u32; 3] = [22, 23, 21];
const WITHOUT_EXTERN: [u32; 6] = [19, 20, 18, 22, 23, 21];
/// How many functions of each kind are decoded as each release would.
const PROBED: usize = 256;
/// Fewer functions than this prove nothing.
const FEWEST_WITNESSES: usize = 5;

const NAME_IT: &str = "name the release to write for with --bolt-version, or write fdata, which every release reads";

/// The release whose hashes agree most with the profile's. `binary` is the profiled build or a later one.
/// A tie goes to `preferred`. Fails with the reason if the profile does not tell.
pub fn detect(profile: &Profile, binary: &Binary, preferred: Option<u32>) -> Result<u32, &'static str> {
    if profile.header.hashes != Hashes::Xxh3 {
        return Err("the profile has the hashes of llvm-bolt 16 or 17, which cannot be written");
    }
    let has_extern = profile.functions.iter().any(|function| function.external_entries > 0);
    let pairs = comparable(profile, binary);
    let (agreeing, mut disputed): (Vec<_>, Vec<_>) = pairs.iter().partition(|pair| pair.has_hash(binary));
    let is_any_agreed = !agreeing.is_empty();
    disputed.retain(|pair| profile.header.dfs_order || pair.has_offsets());
    let mut probed = spaced_out(disputed);
    // Without `extern` to vouch for the binary's own release, block hashes must tell the others apart.
    if !has_extern || binary.release() != WITH_EXTERN[0] {
        probed.extend(spaced_out(agreeing));
    }
    let agreement = |release: u32| -> (usize, usize) {
        if probed.is_empty() {
            return (0, 0);
        }
        let cfg_of = binary.cfgs_as_of(release);
        let scores = probed.par_iter().filter_map(|pair| Some(pair.agreement(&cfg_of(pair.id)?)));
        scores.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1))
    };
    let candidates: &[u32] = if has_extern { &WITH_EXTERN } else { &WITHOUT_EXTERN };
    let perfect = (probed.len(), probed.iter().map(|pair| pair.function.blocks.len()).sum());
    let mut best = None;
    for &release in preferred.iter().chain(candidates) {
        let score = agreement(release);
        if best.is_none_or(|(known, _)| score > known) {
            best = Some((score, release));
        }
        if score == perfect {
            break;
        }
    }
    match best {
        Some(((functions, _), release)) if functions > 0 || is_any_agreed => Ok(release),
        _ => Err("no function has kept its hash, so the profile does not tell which llvm-bolt wrote it"),
    }
}

/// The warning for YAML that is written without knowing who will read it.
pub fn assumed(reason: &str) -> Problem {
    Problem::new("assumed_bolt_release", format!("{reason}; the output is for release {DEFAULT_RELEASE}"), NAME_IT)
}

/// The warning for a profile whose hashes are not those of the release that was asked for.
pub fn mismatch(written_by: Option<u32>, given: Option<u32>) -> Option<Problem> {
    let (written_by, given) = written_by.zip(given).filter(|(written_by, given)| written_by != given)?;
    let cause = format!("has the hashes of llvm-bolt {written_by}, and the output those of {given}, as asked");
    let remedy = format!("if llvm-bolt {written_by} is to read it, leave out --bolt-version");
    Some(Problem::new("other_bolt_release", cause, remedy))
}

/// Fails if code that is known to be unchanged has other hashes than `binary` gives it: the release that wrote the
/// profile would then find all that we write stale. A function that merely looks unchanged is no witness, since a
/// new compiler leaves many such.
pub fn check_known(profile: &Profile, binary: &Binary, is_profiled_build: bool) -> Result<(), Problem> {
    if profile.header.hashes != Hashes::Xxh3 || profile.header.dfs_order {
        return Ok(());
    }
    let mut witnesses = comparable(profile, binary);
    let all = profile.functions.iter().filter(|function| function.block_count > 0).count();
    witnesses.retain(Pair::has_offsets);
    let is_same_code = is_profiled_build && witnesses.len() * 10 >= all * 9;
    if !is_same_code {
        witnesses.retain(Pair::has_all_blocks);
    }
    let differing = witnesses.iter().filter(|pair| !pair.has_hash(binary)).count();
    // Jump tables and strict mode make up to 3 in 1,000 differ under a known release; one renamed opcode, 1 in 9.
    if differing < FEWEST_WITNESSES || differing * 20 <= witnesses.len() {
        return Ok(());
    }
    let cause = format!(
        "is from an unknown release of llvm-bolt: {differing} of its {} unchanged functions have other hashes than \
         releases 18 to 23 give",
        witnesses.len()
    );
    Err(Problem::new("unknown_bolt_release", cause, "name the release to write for with --bolt-version"))
}

/// A profile's function, and the one of its name and its number of blocks in a binary.
struct Pair<'a> {
    function: &'a FunctionProfile,
    id: FuncId,
    cfg: &'a Cfg,
    is_depth_first: bool,
}

fn comparable<'a>(profile: &'a Profile, binary: &'a Binary) -> Vec<Pair<'a>> {
    let pair = |function: &'a FunctionProfile| {
        let id = binary.find(&function.name)?;
        let cfg = binary.cfg(id).filter(|cfg| cfg.blocks.len() == function.block_count as usize)?;
        Some(Pair { function, id, cfg, is_depth_first: profile.header.dfs_order })
    };
    profile.functions.par_iter().filter_map(pair).collect()
}

fn spaced_out<T>(items: Vec<T>) -> Vec<T> {
    let step = items.len().div_ceil(PROBED).max(1);
    items.into_iter().step_by(step).collect()
}

impl Pair<'_> {
    fn has_hash(&self, binary: &Binary) -> bool {
        let cfg = self.cfg;
        if self.is_depth_first {
            return binary.dfs_order(cfg).1 == self.function.hash;
        }
        [cfg.hash, cfg.strict_mode_hash].contains(&self.function.hash)
    }

    /// Whether each listed block has its place and its length.
    fn has_offsets(&self) -> bool {
        self.function.blocks.iter().all(|listed| {
            let block = &self.cfg.blocks[listed.index as usize];
            (block.instruction_count, block.hash.offset()) == (listed.instructions, listed.hash.offset())
        })
    }

    /// Whether every block is listed, with the hash that it has in the binary.
    fn has_all_blocks(&self) -> bool {
        self.function.blocks.iter().map(|block| block.hash).eq(self.cfg.blocks.iter().map(|block| block.hash))
    }

    /// Whether the function hash agrees with this CFG's, and how many block hashes do, in any order.
    fn agreement(&self, cfg: &Cfg) -> (usize, usize) {
        let ours: FxHashSet<_> = cfg.blocks.iter().map(|block| block.hash).collect();
        let blocks = self.function.blocks.iter().filter(|block| ours.contains(&block.hash));
        ([cfg.hash, cfg.strict_mode_hash].contains(&self.function.hash).into(), blocks.count())
    }
}
