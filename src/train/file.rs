//! Writes a trained model: the base file's text, with its last part replaced.

use crate::model::{Calibration, Model, Network};

const MARK: &str = "# The trainer writes all that follows";
const WEIGHTS_PER_LINE: usize = 16;

pub fn text(base: &str, model: &Model, programs: &[&str]) -> String {
    let kept = base.split(MARK).next().unwrap_or_default();
    let (Calibration { power, scale }, networks) = (&model.calibration, &model.networks);
    let [branches, samples, forecast, matches] =
        [&networks.branches, &networks.samples, &networks.forecast, &networks.matches].map(lines);
    format!(
        "{kept}{MARK}, from pairs of: {}.

# The expected loss is the functions' forecast to this power, times a factor that goes from this scale to 1 as it rises.
calibration: {{ power: {power}, scale: {scale} }}

# Weights in thousandths, layer by layer: the biases, then a row for each input.
networks:
  # The odds of a doubtful branch's taken edge, and their expected error, in a profile of branches.
  branches: |{branches}
  # The same from clock samples.
  samples: |{samples}
  # What a fresh layout of a function would gain, and how much less its repaired counts do.
  forecast: |{forecast}
  # The odds that a function match is right.
  matches: |{matches}
",
        programs.join(" ")
    )
}

fn lines(network: &Network) -> String {
    let numbers: Vec<_> =
        network.clone().weights_mut().map(|weight| ((*weight * 1000.0).round() as i32).to_string()).collect();
    numbers.chunks(WEIGHTS_PER_LINE).map(|line| format!("\n    {}", line.join(" "))).collect()
}

#[test]
fn the_embedded_model_reads_back_as_it_is_written() {
    let model = Model::current();
    let again: Model = serde_yaml::from_str(&text(crate::model::EMBEDDED_TEXT, model, &["a", "b"])).unwrap();
    assert_eq!(
        (&again.networks.branches, again.calibration.power),
        (&model.networks.branches, model.calibration.power)
    );
}
