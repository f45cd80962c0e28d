//! A logarithm and an exponential that are right to a few hundredths, read off a float's bits. Scores need no more.

const ONE: f32 = 1f32.to_bits() as f32;
/// How far the bits move when the number is multiplied by e.
const BITS_PER_E: f32 = (1 << 23) as f32 / std::f32::consts::LN_2;

/// Of a number that is 1 or more.
pub fn ln(value: f32) -> f32 {
    (value.to_bits() as i32 as f32 - ONE) / BITS_PER_E
}

pub fn exp(power: f32) -> f32 {
    f32::from_bits((ONE + power.clamp(-60.0, 60.0) * BITS_PER_E) as i32 as u32)
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_are_near_the_exact_ones() {
        for power in (-4000..4000).map(|step| step as f32 / 100.0) {
            assert!((super::exp(power) / power.exp() - 1.0).abs() < 0.07, "{power}");
            assert!((super::ln(power.abs().exp()) - power.abs()).abs() < 0.07, "{power}");
        }
    }
}
