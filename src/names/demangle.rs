//! C++ and Rust names as their authors wrote them.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use cpp_demangle::{DemangleNodeType, DemangleOptions, DemangleWrite, Symbol};

use super::suffixes::{Parts, before_legacy_hash};

/// Back references let a short name expand exponentially. One that outgrows this stays mangled.
const LONGEST_NAME: usize = 1 << 16;

/// A name as its author wrote it, without the suffixes of clones. A name that is not mangled is its own `full` and `base`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Demangled {
    /// `ns::Class<int>::method(long) const`, followed by `.cold` for a fragment.
    pub full: String,
    /// `ns::Class`, without template arguments; empty for C.
    pub namespace: String,
    /// `method`, without template arguments or parameters.
    pub base: String,
}

impl Demangled {
    /// The end of a C++ name from its parameter list on: `(long) const`.
    pub(crate) fn parameters(&self) -> Option<&str> {
        let close = self.full.rfind(')').filter(|&close| !self.full[close..].contains([':', '>']))?;
        let mut depth = 0;
        let is_opening = |&byte: &u8| {
            depth += i32::from(byte == b')') - i32::from(byte == b'(');
            depth == 0
        };
        Some(&self.full[self.full.as_bytes()[..=close].iter().rposition(is_opening)?..])
    }
}

/// Takes a C++ or Rust name apart.
pub fn demangle(name: &str) -> Demangled {
    let Parts { core, fragment, .. } = Parts::of(name);
    let mut demangled = match rust_path(core) {
        Some(full) => split_rust(full),
        None => {
            split_cpp(core).unwrap_or_else(|| Demangled { full: core.into(), base: core.into(), ..Default::default() })
        }
    };
    demangled.full += fragment;
    demangled
}

/// The leading identifiers of a C++ name's namespace, without demangling it: `a::b` of `a::b::T<int>::f`. All that is
/// sure is that they lead [`Demangled::namespace`]; for other names there are none.
pub fn outer_scopes(name: &str) -> impl Iterator<Item = &str> {
    let core = Parts::of(name).core;
    let nested = if before_legacy_hash(core).is_some() { None } else { core.strip_prefix("_ZN") };
    let identifiers =
        std::iter::successors(leading_identifier(nested.unwrap_or("").trim_start_matches('K')), |(_, rest)| {
            leading_identifier(rest)
        });
    let is_scope = |&(identifier, rest): &(&str, &str)| {
        !identifier.starts_with("_GLOBAL__N")
            && rest.starts_with(|next: char| next.is_ascii_digit() || "CD".contains(next))
    };
    identifiers.take_while(is_scope).map(|(identifier, _)| identifier)
}

/// Every identifier of a mangled name, and now and then something else, without demangling it. A plain name is its own.
pub fn identifiers(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = Parts::of(name).core;
    let plain = (!rest.starts_with("_Z") && !rest.starts_with("_R")).then(|| std::mem::take(&mut rest));
    plain.into_iter().chain(std::iter::from_fn(move || {
        loop {
            rest = &rest[rest.bytes().position(|it| it.is_ascii_digit())?..];
            // `S0_` and `C1` number things, and give no length.
            match leading_identifier(rest)
                .filter(|(identifier, _)| identifier.len() > 2 && !identifier.starts_with("_E"))
            {
                Some((identifier, after)) => {
                    rest = after;
                    return Some(identifier);
                }
                None => rest = &rest[1..],
            }
        }
    }))
}

/// An identifier after its length, and what follows it.
fn leading_identifier(mangled: &str) -> Option<(&str, &str)> {
    let digits = mangled.bytes().take(5).map_while(|byte| char::from(byte).to_digit(10));
    let (count, length) = digits.fold((0, 0), |(count, length), digit| (count + 1, 10 * length + digit as usize));
    mangled[count..].split_at_checked(length).filter(|_| count > 0)
}

/// [`Demangled::full`] alone, for about half the work.
pub fn readable(name: &str) -> String {
    let Parts { core, fragment, .. } = Parts::of(name);
    rust_path(core).or_else(|| cpp_text(&parse_cpp(core)?)).unwrap_or_else(|| core.into()) + fragment
}

/// [`Demangled::base`] alone. Names without templates or operators are not demangled for it.
pub fn base(name: &str) -> Cow<'_, str> {
    let core = Parts::of(name).core;
    if !core.starts_with("_Z") && !core.starts_with("_R") {
        return Cow::Borrowed(core);
    }
    plain_base(core).map_or_else(|| Cow::Owned(demangle(name).base), Cow::Borrowed)
}

/// The last identifier of a mangled name that is only a row of identifiers.
fn plain_base(core: &str) -> Option<&str> {
    let mangled = before_legacy_hash(core).unwrap_or(core).strip_prefix("_Z")?;
    let nested = mangled.strip_prefix('N');
    let mut rest = nested.unwrap_or(mangled).trim_start_matches(['K', 'L']);
    loop {
        let (identifier, tail) = leading_identifier(rest)?;
        let is_last = if nested.is_some() { tail.is_empty() || tail.starts_with('E') } else { !tail.starts_with('B') };
        if is_last {
            return (!identifier.contains(['$', '.'])).then_some(identifier);
        }
        rest = tail;
    }
}

#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > LONGEST_NAME { Err(fmt::Error) } else { Ok(()) }
    }
}

/// A Rust name of either scheme, without hashes and crate ids.
pub(super) fn rust_path(core: &str) -> Option<String> {
    if !core.starts_with("_R") && before_legacy_hash(core).is_none() {
        return None;
    }
    let mut text = Bounded::default();
    write!(text, "{:#}", rustc_demangle::try_demangle(core).ok()?).ok()?;
    Some(text.0)
}

/// Both `<a::T<u8> as b::Trait>::f` and `a::T<u8>::f` have the namespace `a::T`.
fn split_rust(full: String) -> Demangled {
    let mut path = String::new();
    // For each open bracket, whether its text is part of the path.
    let mut shown = vec![true];
    let mut previous = ' ';
    for (at, character) in full.char_indices() {
        let is_shown = shown.last() == Some(&true);
        match character {
            '<' => shown.push(is_shown && path.is_empty()),
            '>' if previous != '-' && shown.len() > 1 => _ = shown.pop(),
            ' ' if shown.len() > 1 && full[at..].starts_with(" as ") => *shown.last_mut().unwrap_or(&mut false) = false,
            ':' if path.ends_with("::") => {}
            _ if is_shown => path.push(character),
            _ => {}
        }
        previous = character;
    }
    let path = path.trim_end_matches("::");
    let (namespace, base) = path.rsplit_once("::").unwrap_or(("", path));
    Demangled { namespace: namespace.into(), base: base.into(), full }
}

fn parse_cpp(core: &str) -> Option<Symbol<&str>> {
    // Without the prefix, a C function named `f` would read as the type `float`.
    (core.starts_with("_Z") && core.len() <= LONGEST_NAME).then(|| Symbol::new(core).ok())?
}

fn cpp_text(symbol: &Symbol<&str>) -> Option<String> {
    let mut text = Bounded::default();
    symbol.structured_demangle(&mut text, &DemangleOptions::new()).ok()?;
    Some(text.0)
}

fn split_cpp(core: &str) -> Option<Demangled> {
    let symbol = parse_cpp(core)?;
    let full = cpp_text(&symbol)?;
    let mut path = CppPath::default();
    symbol.structured_demangle(&mut path, &DemangleOptions::new().no_params().no_return_type()).ok()?;
    let last = path.last_name.unwrap_or(0..path.text.len());
    let namespace = path.text.get(..last.start)?.strip_suffix("::").unwrap_or_default();
    Some(Demangled { full, namespace: namespace.into(), base: path.text.get(last)?.into() })
}

/// Collects a qualified name without its template arguments, and where its last part lies.
#[derive(Default)]
struct CppPath {
    text: String,
    /// Each open node, with where its text starts.
    open: Vec<(DemangleNodeType, usize)>,
    template_depth: usize,
    has_left_template: bool,
    last_name: Option<Range<usize>>,
}

impl DemangleWrite for CppPath {
    fn push_demangle_node(&mut self, node: DemangleNodeType) {
        if node == DemangleNodeType::TemplateArgs {
            if self.template_depth == 0 {
                // The opening bracket is written before its node, and after a space if it follows `operator<`.
                let end = self.text.strip_suffix('<').unwrap_or(&self.text).trim_end().len();
                self.text.truncate(end);
            }
            self.template_depth += 1;
        }
        self.open.push((node, self.text.len()));
    }

    fn write_string(&mut self, text: &str) -> fmt::Result {
        // The closing bracket is written after its node.
        if !std::mem::take(&mut self.has_left_template) && self.template_depth == 0 {
            self.text.push_str(text);
        }
        Ok(())
    }

    fn pop_demangle_node(&mut self) {
        match self.open.pop() {
            Some((DemangleNodeType::TemplateArgs, _)) => {
                self.template_depth -= 1;
                self.has_left_template = true;
            }
            Some((DemangleNodeType::UnqualifiedName, start)) if self.template_depth == 0 => {
                self.last_name = Some(start..self.text.len());
            }
            _ => {}
        }
    }
}
