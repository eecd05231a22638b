//! What aggregate functions cost, and what a grouping costs with them.

use plan::physical::{Phase, Strategy};
use plan::{AggregateCall, AggregateFunction, DataType};
use search::{Bill, Path};

use crate::cost::postgres::expressions::Expressions;
use crate::cost::postgres::prices::{
    INPUT, Prices, Spend, When, Work, aligned, bytes, power_of_two,
};
use crate::cost::postgres::storage::type_width;
use crate::settings::PAGE_BYTES;

/// What PostgreSQL guesses for a value of no fixed length.
const VARIABLE: f64 = 32.0;

/// The aggregates of one grouping, together.
#[derive(Clone, Copy, Default)]
pub struct Aggregates {
    per_row: Work,
    /// In operators.
    per_group: f64,
    /// How many running states a group has, and the bytes that they point to.
    states: f64,
    state_bytes: f64,
}

/// How PostgreSQL keeps an aggregate's running state.
#[derive(Clone, Copy, PartialEq)]
enum State {
    /// It is the result so far.
    Result,
    /// An array of sums, from which the result is worked out.
    Sums,
    /// A structure of this many bytes, which must be serialized to leave a worker.
    Private(u16),
}

fn state_of(call: &AggregateCall) -> State {
    use AggregateFunction::*;
    let ty = call.args.first().map_or(DataType::BigInt, |arg| arg.ty);
    match call.function {
        Count | CountStar | Min | Max | BoolAnd | BoolOr | AnyValue | First => State::Result,
        StringAgg | Median => State::Private(8192),
        Corr | CovarSamp | CovarPop => State::Sums,
        Sum | Avg if ty == DataType::BigInt => State::Private(48),
        _ if ty.is_decimal() || ty == DataType::BigInt => State::Private(128),
        Sum => State::Result,
        Avg => State::Sums,
        _ if ty.is_integer() => State::Private(48),
        _ => State::Sums,
    }
}

/// The bytes of its result. Sums and averages of exact numbers are `numeric`, except for sums of small integers.
pub fn aggregate_width(call: &AggregateCall) -> f64 {
    use AggregateFunction::*;
    let ty = call.args.first().map_or(DataType::BigInt, |arg| arg.ty);
    match (call.function, state_of(call)) {
        (Count | CountStar | Corr | CovarSamp | CovarPop, _) => 8.0,
        (Sum, State::Result) if ty.is_integer() => 8.0,
        (_, State::Result) => type_width(ty.unlimited()),
        _ if ty.is_float() => 8.0,
        _ => VARIABLE,
    }
}

impl Aggregates {
    pub fn new(calls: &[AggregateCall], phase: Phase, expressions: &Expressions) -> Aggregates {
        let mut all = Aggregates::default();
        for (position, call) in calls.iter().enumerate() {
            let (state, earlier) = (state_of(call), &calls[..position]);
            let is_repeat = earlier
                .iter()
                .any(|it| it.function == call.function && reads_the_same(it, call));
            if phase != Phase::Partial && state != State::Result && !is_repeat {
                all.per_group += 1.0;
            }
            // A sum and an average of one column keep one state.
            let shares = |it: &AggregateCall| {
                state != State::Result && state_of(it) == state && reads_the_same(it, call)
            };
            if is_repeat || earlier.iter().any(shares) {
                continue;
            }
            let is_private = f64::from(matches!(state, State::Private(_)));
            all.states += 1.0;
            all.per_row = all.per_row
                + match phase {
                    Phase::Finalize => Work::operators(1.0 + is_private),
                    _ => Work::operators(1.0) + expressions.work_of_all(call.exprs()),
                };
            if phase == Phase::Partial {
                all.per_group += is_private;
            }
            all.state_bytes += match state {
                State::Private(bytes) => bytes.into(),
                State::Result if aggregate_width(call) <= 8.0 => 0.0,
                State::Result => aligned(aggregate_width(call)) + 16.0,
                State::Sums => VARIABLE + 16.0,
            };
        }
        all
    }

    /// The bytes of the states that a worker sends to the leader.
    pub fn partial_width(calls: &[AggregateCall]) -> f64 {
        let width = |call| {
            if state_of(call) == State::Result {
                aggregate_width(call)
            } else {
                VARIABLE
            }
        };
        calls.iter().map(width).sum()
    }
}

fn reads_the_same(a: &AggregateCall, b: &AggregateCall) -> bool {
    (&a.args, a.distinct, &a.filter, &a.order) == (&b.args, b.distinct, &b.filter, &b.order)
}

pub struct Grouping<'a> {
    pub keys: f64,
    pub groups: f64,
    pub aggregates: &'a Aggregates,
}

impl Grouping<'_> {
    pub fn price(&self, prices: &Prices, strategy: Strategy, input: &Path, bill: &mut Bill) {
        let when = if strategy == Strategy::Sorted {
            When::Run
        } else {
            When::Startup
        };
        match strategy {
            Strategy::Sorted => bill.stream(INPUT, input),
            _ => bill.consume("produce the input", input),
        }
        bill.spend(
            when,
            "find each row's group",
            self.keys * input.rows,
            prices.operator,
        );
        prices.evaluate(
            bill,
            when,
            "add it to the aggregates",
            input.rows,
            self.aggregates.per_row,
        );
        let finishing = if strategy == Strategy::Plain {
            When::Startup
        } else {
            When::Run
        };
        bill.spend(
            finishing,
            "finish the aggregates",
            self.groups * self.aggregates.per_group,
            prices.operator,
        );
        bill.spend(When::Run, "handle the groups", self.groups, prices.row);
        if strategy == Strategy::Hashed {
            bill.count_disabled(u32::from(!prices.settings.enable_hashagg));
            self.price_spill(prices, input, bill);
        }
    }

    /// The rows of groups that do not fit are written to partitions, and those are grouped in turn.
    fn price_spill(&self, prices: &Prices, input: &Path, bill: &mut Bill) {
        let Aggregates {
            states,
            state_bytes,
            ..
        } = *self.aggregates;
        let mut entry = 16.0 + aligned(16.0 + input.width) + 16.0 * states;
        if state_bytes > 0.0 {
            entry += 8.0 + power_of_two(state_bytes);
        }
        let (memory, needed) = (prices.settings.hash_memory(), self.groups * entry);
        if needed <= memory {
            return;
        }
        // Each partition needs a page to write through.
        let most = (0.25 * memory - PAGE_BYTES) / PAGE_BYTES;
        let partitions = power_of_two(
            (1.0 + 1.5 * needed / memory)
                .min(most)
                .clamp(4.0, 1024.0)
                .floor(),
        );
        let buffers = PAGE_BYTES * (partitions + 1.0);
        let room = if memory > 4.0 * buffers {
            memory - buffers
        } else {
            0.75 * memory
        };
        let batches = (self.groups / (room / entry).floor().max(1.0))
            .max(needed / room)
            .ceil();
        let depth = (libm::log(batches) / libm::log(partitions)).ceil();
        // PostgreSQL counts each page twice, since this writing is less orderly than a sort's.
        let pages = 2.0 * depth * bytes(input.rows, input.width) / PAGE_BYTES;
        bill.spend(
            When::Startup,
            "write out the rows of groups that do not fit",
            pages,
            prices.random_page,
        );
        bill.spend(
            When::Startup,
            "handle them on the way out and back",
            2.0 * depth * input.rows,
            prices.row,
        );
        bill.spend(When::Run, "read them back", pages, prices.seq_page);
    }
}
