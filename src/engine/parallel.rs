//! Loops whose steps idle threads of the current pool can steal, one by one.
//!
//! rayon's iterators are compiled anew for every closure, and so for every back end. Here they are
//! compiled once.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::error::Result;

/// Calls `step` with each number under `steps`. After an error it starts no more.
pub fn for_each(steps: usize, step: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
    (0..steps).into_par_iter().with_max_len(1).try_for_each(step)
}

/// The same, with the results in order.
pub fn map<T: Send>(steps: usize, step: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let results: Vec<Mutex<Option<T>>> = (0..steps).map(|_| Mutex::new(None)).collect();
    for_each(steps, &|number| {
        let result = step(number)?;
        *results[number].lock().expect("only this step takes the lock") = Some(result);
        Ok(())
    })?;
    Ok(results.into_iter().filter_map(|result| result.into_inner().ok()?).collect())
}

/// The same, with the sum of the results.
pub fn sum(steps: usize, step: &(dyn Fn(usize) -> Result<u128> + Sync)) -> Result<u128> {
    Ok(map(steps, step)?.into_iter().sum())
}
