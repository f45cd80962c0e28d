//! Fits a network by Adam, on the cross-entropy of both its outputs.

use crate::model::{FIRST, Network, OUTPUTS, SECOND};
use crate::tables::probability;

const BATCH: usize = 128;
const RATE: f32 = 0.004;

/// With so few programs to learn from, a network soon knows each by heart. Weight decay and noise on the inputs prevent that.
#[derive(Clone, Copy)]
pub struct Regimen {
    pub steps: usize,
    pub decay: f32,
    pub noise: f32,
}

pub struct Example {
    pub inputs: Box<[f32]>,
    /// Each from 0 to 1. Without a second, that output learns how far the first is off.
    pub targets: (f32, Option<f32>),
    pub weight: f32,
}

/// Seeded, so the same examples give the same network.
pub fn fit(examples: &[&Example], inputs: usize, Regimen { steps, decay, noise }: Regimen) -> Network {
    let mut state = 0u64;
    let mut random = || {
        state += 1;
        xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes())
    };
    let mut network = Network::zeros(inputs);
    network.weights_mut().for_each(|weight| *weight = (random() % 2001) as f32 / 5000.0 - 0.2);
    // Drawing examples by their weight is steadier than weighting those drawn.
    let add = |sum: &mut f64, example: &&Example| {
        *sum += f64::from(example.weight);
        Some(*sum)
    };
    let running: Vec<f64> = examples.iter().scan(0.0, add).collect();
    let Some(&total) = running.last() else { return Network::zeros(inputs) };
    let mut moments = vec![(0.0, 0.0); network.weights_mut().count()];
    let noise: Vec<_> = (0..4096 + inputs).map(|_| noise * ((random() % 2001) as f32 / 1000.0 - 1.0)).collect();
    let mut noisy = vec![0.0; inputs];
    for step in 1..=steps {
        let mut gradient = Network::zeros(inputs);
        for _ in 0..BATCH {
            let drawn = total * (random() >> 11) as f64 / (1u64 << 53) as f64;
            let example = examples[running.partition_point(|&sum| sum <= drawn).min(running.len() - 1)];
            let shifts = &noise[random() as usize % (noise.len() - inputs)..];
            noisy
                .iter_mut()
                .zip(&example.inputs)
                .zip(shifts)
                .for_each(|((noisy, input), shift)| *noisy = input + shift);
            add_gradient(&network, &noisy, example.targets, &mut gradient);
        }
        let rate = RATE * (1.0 - step as f32 / steps as f32) * (step as f32 / 100.0).min(1.0);
        for ((weight, slope), (mean, square)) in network.weights_mut().zip(gradient.weights_mut()).zip(&mut moments) {
            *mean = 0.9 * *mean + 0.1 * *slope + f32::EPSILON;
            *square = 0.995 * *square + 0.005 * *slope * *slope + f32::EPSILON;
            *weight -= rate * (*mean / (square.sqrt() + 0.01) + decay * *weight);
        }
    }
    // As the file will hold them.
    network.weights_mut().for_each(|weight| *weight = (*weight * 1000.0).round() / 1000.0);
    network
}

fn add_gradient(
    network: &Network,
    inputs: &[f32],
    (target, second_target): (f32, Option<f32>),
    gradient: &mut Network,
) {
    let (first, second, outputs) = network.layers(inputs);
    let [main, other] = outputs.map(probability);
    let errors: [f32; OUTPUTS] = [main - target, other - second_target.unwrap_or((main - target).abs())];
    add_outer(&mut gradient.last, &second, &errors);
    let errors: [f32; SECOND] = back(&network.last, &second, &errors);
    add_outer(&mut gradient.second, &first, &errors);
    let errors: [f32; FIRST] = back(&network.second, &first, &errors);
    add_outer(&mut gradient.first, inputs, &errors);
}

fn add_outer<const WIDTH: usize>(rows: &mut [[f32; WIDTH]], inputs: &[f32], errors: &[f32; WIDTH]) {
    for (row, &input) in rows.iter_mut().zip([1.0].iter().chain(inputs)) {
        row.iter_mut().zip(errors).for_each(|(slope, error)| *slope += input * error);
    }
}

/// The errors of a layer's inputs, which are 0 where their unit was off.
fn back<const IN: usize, const OUT: usize>(rows: &[[f32; OUT]], inputs: &[f32; IN], errors: &[f32; OUT]) -> [f32; IN] {
    std::array::from_fn(
        |at| if inputs[at] > 0.0 { rows[at + 1].iter().zip(errors).map(|(a, b)| a * b).sum() } else { 0.0 },
    )
}

#[test]
fn a_network_learns_what_no_line_separates() {
    let example = |a: bool, b: bool| Example {
        inputs: [a.into(), b.into()].into(),
        targets: (f32::from(a != b), None),
        weight: 1.0,
    };
    let examples = [example(false, false), example(false, true), example(true, false), example(true, true)];
    let network = fit(&examples.each_ref(), 2, Regimen { steps: 300, decay: 0.05, noise: 0.1 });
    for Example { inputs, targets, .. } in &examples {
        assert!((probability(network.apply(inputs)[0]) - targets.0).abs() < 0.2);
    }
}
