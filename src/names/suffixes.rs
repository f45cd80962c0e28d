//! The suffixes and hashes that compilers, linkers and BOLT add to a name.

/// Marks of a specialised or partial copy.
const CLONES: [&str; 8] = ["constprop", "isra", "part", "specialized", "clone", "argprom", "argelim", "memprof"];
/// Marks that only make a name unique.
const UNIQUIFIERS: [&str; 4] = ["llvm", "lto_priv", "__uniq", "localalias"];
/// `17h`, 16 hex digits and `E` end a legacy Rust name.
const LEGACY_HASH_LENGTH: usize = 20;

/// A symbol with its suffixes taken off.
pub(super) struct Parts<'a> {
    pub core: &'a str,
    /// `.cold`, `.warm` or nothing.
    pub fragment: &'static str,
    is_clone: bool,
}

impl<'a> Parts<'a> {
    /// Suffixes stack in any order, so they are peeled from the end.
    pub fn of(name: &'a str) -> Self {
        let mut parts = Self { core: symbol(name), fragment: "", is_clone: false };
        while let Some(dot) = memchr::memrchr(b'.', parts.core.as_bytes()).filter(|&dot| dot > 0) {
            let (before, suffix) = (&parts.core[..dot], &parts.core[dot + 1..]);
            match suffix {
                "cold" => parts.fragment = ".cold",
                "warm" => parts.fragment = ".warm",
                _ if CLONES.contains(&suffix) => parts.is_clone = true,
                _ if UNIQUIFIERS.contains(&suffix) || is_number(suffix) => {}
                // Older ThinLTO wrote its hash in hex.
                _ if before.ends_with(".llvm") && suffix.bytes().all(|byte| byte.is_ascii_hexdigit()) => {}
                _ => break,
            }
            parts.core = before;
        }
        parts
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What precedes `mark` and a number at the end of `text`.
pub(crate) fn before_numbered<'a>(text: &'a str, mark: &str) -> Option<&'a str> {
    let digits = text.bytes().rev().take_while(u8::is_ascii_digit).count();
    text[..text.len() - digits].strip_suffix(mark).filter(|before| digits > 0 && !before.is_empty())
}

/// A BOLT name without the `(*N)` that counts its aliases.
pub(crate) fn without_alias_count(name: &str) -> &str {
    name.strip_suffix(')').and_then(|open| before_numbered(open, "(*")).unwrap_or(name)
}

/// The ELF symbol behind a BOLT name: without `/N`, `/file/N` and `(*N)`.
pub fn symbol(name: &str) -> &str {
    let name = without_alias_count(name);
    // Only a numbered name is cut, since Go's global names hold slashes too.
    let Some(local) = before_numbered(name, "/") else { return name };
    memchr::memchr(b'/', local.as_bytes()).map_or(local, |slash| &local[..slash])
}

/// A legacy Rust name up to its hash.
pub(super) fn before_legacy_hash(core: &str) -> Option<&str> {
    let (path, hash) = core.split_at_checked(core.len().checked_sub(LEGACY_HASH_LENGTH)?)?;
    let digits = hash.strip_prefix("17h")?.strip_suffix('E')?;
    (path.starts_with("_ZN") && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(path)
}

/// Whether this names a piece split off another function, such as `f.cold/1`.
pub fn is_fragment(name: &str) -> bool {
    !Parts::of(name).fragment.is_empty()
}

/// Whether this names a compiler's specialised or partial copy: `.constprop`, `.isra`, `.part`, `.specialized`.
pub fn is_clone(name: &str) -> bool {
    Parts::of(name).is_clone
}
