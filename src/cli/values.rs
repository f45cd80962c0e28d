//! The kinds of value that the nightly commands take.

use std::ffi::OsStr;
use std::marker::PhantomData;
use std::str::FromStr;

use clap::builder::TypedValueParser;
use jiff::civil::Date;

pub fn date(text: &str) -> Result<Date, String> {
    let date = text.parse::<Date>().ok().filter(|date| date.to_string() == text && date.year() > 0);
    date.ok_or_else(|| "expected a date such as 2027-01-02".to_owned())
}

/// Unlike clap's own parsers, this never quotes the value, which might hold a password.
pub fn address<T: FromStr<Err = &'static str> + Clone + Send + Sync + 'static>() -> impl TypedValueParser<Value = T> {
    #[derive(Clone)]
    struct Parser<T>(PhantomData<T>);

    impl<T: FromStr<Err = &'static str> + Clone + Send + Sync + 'static> TypedValueParser for Parser<T> {
        type Value = T;

        fn parse_ref(&self, _: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<T, clap::Error> {
            value.to_str().ok_or("the path is not UTF-8").and_then(str::parse).map_err(|cause| {
                let arg = arg.map(ToString::to_string).unwrap_or_default();
                clap::Error::raw(
                    clap::error::ErrorKind::ValueValidation,
                    format!("invalid value for '{arg}': {cause}\n"),
                )
            })
        }
    }
    Parser(PhantomData)
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    let lower = text.to_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let unit = unit.strip_suffix("ib").or(unit.strip_suffix(['b', 'i'])).unwrap_or(unit);
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == unit);
    let bytes = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| number * 1024f64.powi(power as i32));
    bytes.filter(|bytes| *bytes >= 1.0).map(|bytes| bytes as u64).ok_or("expected a size such as 512M or 16G")
}
