//! How one of LLVM's operands follows from an instruction's bits. The table's generator shares this file.

/// A constant plus weighted bit fields, which may then be the index into a list.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    list: Option<&'a [i64]>,
    constant: i64,
    fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug)]
struct Field {
    lowest_bit: u32,
    width: u32,
    weight: i64,
}

impl<'a> Source<'a> {
    /// Reads `[LIST@]CONSTANT[,LOWEST_BIT:WIDTH*WEIGHT]...`, such as `X0..XZR@0,5:5*1`.
    pub fn parse<'w>(word: &'w str, find_list: impl Fn(&'w str) -> Option<&'a [i64]>) -> Option<Self> {
        let (list, sum) = match word.split_once('@') {
            Some((name, sum)) => (Some(find_list(name)?), sum),
            None => (None, word),
        };
        let field = |term: &str| {
            let (lowest_bit, rest) = term.split_once(':')?;
            let (width, weight) = rest.split_once('*')?;
            Some(Field {
                lowest_bit: lowest_bit.parse().ok()?,
                width: width.parse().ok()?,
                weight: weight.parse().ok()?,
            })
        };
        let mut terms = sum.split(',');
        Some(Self { list, constant: terms.next()?.parse().ok()?, fields: terms.map(field).collect::<Option<_>>()? })
    }

    #[inline]
    pub fn read(&self, word: u32) -> i64 {
        let term = |field: &Field| i64::from(bits(word, field.lowest_bit, field.width)) * field.weight;
        let sum = self.constant + self.fields.iter().map(term).sum::<i64>();
        self.list.map_or(sum, |list| list[sum as usize])
    }
}

pub fn bits(word: u32, lowest_bit: u32, width: u32) -> u32 {
    word >> lowest_bit & ((1 << width) - 1)
}
