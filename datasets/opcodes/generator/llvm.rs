//! A conversation with `describe.cpp`.

use std::io::{BufRead, BufReader, BufWriter, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub is_register: bool,
    pub value: i64,
}

#[derive(Clone, Debug)]
pub struct Description {
    pub size: usize,
    pub name: String,
    /// As it counts in a block's loose hash.
    pub mnemonic: String,
    pub operands: Vec<Operand>,
}

pub struct Disassembler {
    process: Child,
    answers: Lines<BufReader<ChildStdout>>,
    /// Names, by number.
    pub registers: Vec<String>,
}

impl Disassembler {
    pub fn start(program: &Path, triple: &str, features: &str) -> Self {
        let mut command = Command::new(program);
        command.args([triple, features]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap_or_else(|error| panic!("{}: {error}", program.display()));
        let mut answers = BufReader::new(process.stdout.take().unwrap()).lines();
        let registers = answers.next().unwrap().unwrap().split(' ').map(str::to_owned).collect();
        Self { process, answers, registers }
    }

    pub fn describe<E: AsRef<[u8]> + Sync>(&mut self, encodings: &[E]) -> Vec<Option<Description>> {
        let mut questions = BufWriter::new(self.process.stdin.as_mut().unwrap());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                for encoding in encodings {
                    encoding.as_ref().iter().for_each(|byte| write!(questions, "{byte:02x}").unwrap());
                    writeln!(questions).unwrap();
                }
                writeln!(questions).unwrap();
            });
            self.answers.by_ref().take(encodings.len()).map(|line| parse(&line.unwrap())).collect()
        })
    }
}

impl Drop for Disassembler {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

fn parse(line: &str) -> Option<Description> {
    let mut words = line.split(' ');
    let (size, name, mnemonic) = (words.next()?.parse().unwrap(), words.next()?.to_owned(), words.next()?);
    let mnemonic = if words.next()? == "1" { "JMP" } else { mnemonic }.to_owned();
    let operand = |word: &str| Operand {
        is_register: word.starts_with('r'),
        value: word.trim_start_matches('r').parse().unwrap(),
    };
    Some(Description { size, name, mnemonic, operands: words.map(operand).collect() })
}
