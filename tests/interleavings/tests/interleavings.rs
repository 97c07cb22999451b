//! Each scenario, under many schedules of its threads.

use std::sync::{Mutex, PoisonError};

use ferrocl_interleavings::{copying, ordering};
use shuttle::scheduler::RandomScheduler;
use shuttle::{Config, Runner};

fn explore(scenario: fn(), schedules: usize) {
    // The library's statics hold shuttle's atomics here, which only one real thread may use at a time.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut config = Config::new();
    // The driver's calls run on these stacks.
    config.stack_size = 1 << 20;
    config.silence_warnings = true;
    Runner::new(RandomScheduler::new_from_seed(1, schedules), config).run(scenario);
}

macro_rules! scenarios {
    ($($module:ident::$name:ident: $schedules:literal,)+) => {$(
        #[test]
        fn $name() {
            explore($module::$name, $schedules);
        }
    )+};
}

scenarios! {
    copying::parts_run_once_and_only_while_they_are_shared: 500,
    copying::a_pipeline_moves_every_part_through_its_slot: 500,
    copying::sharing_pauses_after_the_helpers_stay_away_twice: 20,
    ordering::program_order_holds_while_tracking_begins: 300,
    ordering::a_failure_is_never_missed: 300,
    ordering::every_reader_sees_a_failed_assertion: 300,
    ordering::host_work_runs_once_before_its_command_ends: 300,
}
