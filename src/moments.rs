//! The mean of some samples, and how well they fix it.

#[derive(Clone, Copy, Default)]
pub struct Moments {
    pub samples: u64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        *self = Self {
            samples: self.samples + 1,
            sum: self.sum + value,
            squares: self.squares + value * value,
        };
    }

    pub fn mean(self) -> f64 {
        self.sum / self.samples.max(1) as f64
    }

    /// How far the true mean lies from this one, at most, about 19 times in 20.
    pub fn margin(self) -> f64 {
        let samples = self.samples.max(2) as f64;
        let variance = (self.squares / samples - self.mean().powi(2)).max(0.0) / (samples - 1.0);
        // Close to Student's t for 95%, from two degrees of freedom up.
        (1.96 + 2.4 / (samples - 1.0) + 4.6 / (samples - 1.0).powi(2)) * variance.sqrt()
    }
}
