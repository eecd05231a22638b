//! The order of a path's rows.

/// Numbers a column, or a class of equal columns, by which rows can be sorted.
pub type SortClass = u16;

/// One key of an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OrderKey {
    pub class: SortClass,
    pub descending: bool,
    pub nulls_first: bool,
}

/// A list of keys, packed so that two orders compare in a few instructions. Keys after the eighth are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Order(u128);

const KEY_BITS: usize = 16;
const MOST_KEYS: usize = u128::BITS as usize / KEY_BITS;

/// The bits of the first 0, 1, 2… keys. WebAssembly calls a function to shift 128 bits.
const FIRST_KEYS: [u128; MOST_KEYS + 1] = {
    let (mut masks, mut count) = ([0; MOST_KEYS + 1], 1);
    while count <= MOST_KEYS {
        masks[count] = u128::MAX >> (KEY_BITS * (MOST_KEYS - count));
        count += 1;
    }
    masks
};

impl OrderKey {
    /// NULLs last.
    pub fn ascending(class: SortClass) -> OrderKey {
        OrderKey {
            class,
            descending: false,
            nulls_first: false,
        }
    }

    /// As it is when read from the other end.
    pub fn reversed(self) -> OrderKey {
        OrderKey {
            class: self.class,
            descending: !self.descending,
            nulls_first: !self.nulls_first,
        }
    }

    /// Never 0, which ends a list.
    fn packed(self) -> u16 {
        (self.class + 1) << 2 | u16::from(self.descending) << 1 | u16::from(self.nulls_first)
    }

    fn unpacked(bits: u16) -> OrderKey {
        OrderKey {
            class: (bits >> 2) - 1,
            descending: bits & 2 != 0,
            nulls_first: bits & 1 != 0,
        }
    }
}

impl Order {
    pub const NONE: Order = Order(0);

    /// Ascending by one class, if there is one.
    #[inline]
    pub fn by(class: Option<SortClass>) -> Order {
        class.map_or(Order::NONE, |class| {
            Order::NONE.then(OrderKey::ascending(class))
        })
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        MOST_KEYS - self.0.leading_zeros() as usize / KEY_BITS
    }

    #[inline]
    pub fn keys(self) -> impl Iterator<Item = OrderKey> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let bits = rest as u16;
            rest >>= KEY_BITS;
            (bits != 0).then(|| OrderKey::unpacked(bits))
        })
    }

    /// The class of the first key.
    #[inline]
    pub fn class(self) -> Option<SortClass> {
        Some(self.keys().next()?.class)
    }

    #[inline]
    pub fn has(self, class: SortClass) -> bool {
        self.keys().any(|key| key.class == class)
    }

    /// With one more key, unless an earlier key has its class and so leaves it nothing to decide.
    #[inline]
    pub fn then(self, key: OrderKey) -> Order {
        if self.len() == MOST_KEYS || self.has(key.class) {
            return self;
        }
        Order(self.0 | u128::from(key.packed()) << (KEY_BITS * self.len()))
    }

    /// Its first `count` keys.
    #[inline]
    pub fn prefix(self, count: usize) -> Order {
        Order(self.0 & FIRST_KEYS[count.min(MOST_KEYS)])
    }

    /// Whether rows in this order are in the `wanted` order too.
    #[inline]
    pub fn satisfies(self, wanted: Order) -> bool {
        self.prefix(wanted.len()) == wanted
    }

    /// How many first keys the two have in common.
    #[inline]
    pub fn shared(self, other: Order) -> usize {
        let equal = (self.0 ^ other.0).trailing_zeros() as usize / KEY_BITS;
        equal.min(self.len())
    }
}

impl FromIterator<OrderKey> for Order {
    fn from_iter<I: IntoIterator<Item = OrderKey>>(keys: I) -> Order {
        keys.into_iter().fold(Order::NONE, Order::then)
    }
}
