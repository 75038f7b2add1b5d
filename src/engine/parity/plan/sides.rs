//! The two colours and the two parities, as types that cannot stand in for each other.

use std::ops::Index;

macro_rules! two_sides {
    ($(#[$about:meta])* $side:ident { $first:ident, $second:ident },
     $pair:ident { $first_field:ident, $second_field:ident }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $side {
            $first,
            $second,
        }

        impl $side {
            pub const BOTH: [Self; 2] = [Self::$first, Self::$second];

            pub fn other(self) -> Self {
                if self == Self::$first { Self::$second } else { Self::$first }
            }
        }

        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $pair<T> {
            pub $first_field: T,
            pub $second_field: T,
        }

        impl<T> $pair<T> {
            pub fn from_fn(mut make: impl FnMut($side) -> T) -> Self {
                Self { $first_field: make($side::$first), $second_field: make($side::$second) }
            }
        }

        impl<T> Index<$side> for $pair<T> {
            type Output = T;

            fn index(&self, side: $side) -> &T {
                if side == $side::$first { &self.$first_field } else { &self.$second_field }
            }
        }
    };
}

two_sides! {
    /// A square is dark when its row and its column add up to an even number.
    Colour { Dark, Light }, ByColour { dark, light }
}

two_sides! {
    /// Whether the number of a row or a column is even.
    Parity { Even, Odd }, ByParity { even, odd }
}
