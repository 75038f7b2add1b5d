//! Which methods filled a record's tables, so that an audit can take the others.

use crate::checkpoint::{Entry, Ledger};
use crate::engine::parity::plan::{Colour, Layer, Numbering};
use crate::engine::tables::Method;

/// For the dark tables and the light ones. A record that does not say is from one of the first releases, whose
/// rules are known.
pub fn counted_by(ledger: &Ledger, record: &Entry, layer: Layer) -> [Method; 2] {
    let process = ledger.process(record);
    let searched_from_percent = match Numbering::named(&process.header.scheme) {
        Some(Numbering::Stars) => 63,
        _ if process.makes_spot_checks => 55,
        // No release before c59a320 notes spot checks, and none has stars. They searched some colours.
        _ => 0,
    };
    let method = |colour: Colour| match layer.percent_of(colour) >= searched_from_percent {
        true => Method::Search,
        false => Method::Stars,
    };
    record.methods.unwrap_or(Colour::BOTH.map(method))
}
