//! The emitter's text for small functions, against the files in `golden/`. After a change that is
//! meant, read the new text that a failure prints, and save it there.

use ferrocl_ir::*;

const HERE: Position = Position { file: "golden.rs", line: 1 };

#[track_caller]
fn assert_text(module: Module, expected: &str) {
    let text = module.finish();
    assert!(text == expected, "the text is now:\n{text}END");
}

/// Each work-item sums `turns` elements from its own index on, checked against `len`, and shares the sum.
fn window_sums(with_barrier: bool) -> (Function, [Value; 2]) {
    let mut code = Builder::new();
    let [len, turns] = [(); 2].map(|()| code.param(Type::INDEX));
    let [input, output] = [false, true]
        .map(|writable| code.memory(Scalar::F32.into(), Space::Global { writable, offset: None }));
    let (item, nothing, first) =
        (code.apply(Op::GlobalId(0), &[]), code.zero(Scalar::F32.into()), code.zero(Type::INDEX));
    let (sum, label, counter) = (code.declare(nothing), code.label(), code.counter(Type::INDEX));
    code.open_loop();
    let index = code.apply(Op::Add, &[item, counter]);
    let condition = code.apply(Op::Lt, &[index, len]);
    code.check(Check { condition, message: Text::new("{} is too far", &[index]), position: HERE });
    let terms =
        [sum.into(), Place::from(input).then(Step::Index(index))].map(|place| code.load(place));
    let total = code.apply(Op::Add, &terms);
    code.store(sum.into(), total);
    let body = code.close();
    code.push(Statement::For { label, counter, start: first, end: turns, body });
    if with_barrier {
        code.push(Statement::Barrier(Barrier::Full, HERE));
    }
    let total = code.load(sum.into());
    code.store(Place::from(output).then(Step::Index(item)), total);
    (code.finish(&[]), [len, turns])
}

fn kernel(function: &Function, facts: &Facts) -> Module {
    function.validate().unwrap();
    let mut module = Module::new(Target::default());
    module.kernel("sums", &function.specialize(facts), [8, 1, 1]);
    module
}

#[test]
fn a_proven_kernel_has_no_check_and_counts_in_ints() {
    let (function, [len, _]) = window_sums(false);
    let (mut prover, launch) =
        (Prover::new(&function), Launch { global: [8, 1, 1], group: [8, 1, 1] });
    let mut facts = |elements| {
        prover.prove(&function, launch, |param| if param == len { elements } else { 3 }).clone()
    };
    let (enough, one_short) = (facts(10), facts(9));
    assert!(!one_short.imply(&enough));
    assert_text(kernel(&function, &enough), include_str!("golden/proven.cl"));
}

#[test]
fn an_unproven_loop_tests_its_ends_and_its_group_votes() {
    assert_text(kernel(&window_sums(true).0, &Facts::default()), include_str!("golden/checked.cl"));
}

#[test]
fn a_function_has_structs_vectors_and_several_results() {
    let mut code = Builder::new();
    let pair = code.param(Type::record([
        ("long", Scalar::F64.into()),
        ("lanes", Type::Vector(Scalar::I8, 2)),
    ]));
    let [number, lanes] = [0, 1].map(|field| code.apply(Op::Extract(field), &[pair]));
    let results =
        [code.apply(Op::Cast(Scalar::I32), &[number]), code.apply(Op::Mul, &[lanes, lanes])];
    let function = code.finish(&results);
    function.validate().unwrap();
    let mut module = Module::new(Target::default());
    module.function("parts", &function);
    assert_text(module, include_str!("golden/function.cl"));
}

#[test]
fn wrong_types_scopes_and_writes_are_refused() {
    let mistakes: [fn(&mut Builder, Value); 3] = [
        |code, number| {
            let truth = code.constant(Scalar::Bool, 1);
            code.apply(Op::Add, &[number, truth]);
        },
        |code, number| {
            code.open();
            let inner = code.apply(Op::Neg, &[number]);
            let (label, body) = (code.label(), code.close());
            code.push(Statement::Scope { label, body });
            code.apply(Op::Abs, &[inner]);
        },
        |code, number| {
            let input = code.memory(Type::INDEX, Space::Global { writable: false, offset: None });
            code.store(Place::from(input).then(Step::Index(number)), number);
        },
    ];
    for mistake in mistakes {
        let mut code = Builder::new();
        let number = code.param(Type::INDEX);
        mistake(&mut code, number);
        assert!(matches!(code.finish(&[]).validate(), Err(Invalid::Malformed(_))));
    }
}
