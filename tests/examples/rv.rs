use ferrocl::constants::QueueProperties as P;
use ferrocl::prelude::*;
use ferrocl::*;
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};
fn rss() -> usize {
    std::fs::read_to_string("/proc/self/statm")
        .unwrap()
        .split(' ')
        .nth(1)
        .unwrap()
        .parse::<usize>()
        .unwrap()
        / 256
}
fn ms(n: u64) {
    sleep(Duration::from_millis(n))
}
#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Rgb {
    r: f32,
    g: f32,
    b: f32,
}
#[allow(unsafe_code)]
fn main() -> Result<()> {
    let a: Vec<String> = std::env::args().collect();
    let n: usize = a.get(2).map_or(0, |n| n.parse().unwrap());
    let cx = Context::new(&[info::default_device()?])?;
    let q = cx.default_queue()?;
    match &*a[1] {
        "svm" => {
            let b = q.svm::<u32>(4, if n == 0 { Svm::Fine } else { Svm::Coarse })?;
            for i in 0..=40_000 {
                q.with_mapped(&b, |x| x[0])?;
                if i % 10_000 == 0 {
                    println!("{i}: {} MiB", rss());
                }
            }
        }
        "map" => {
            let b = q.zeros::<u8>(n << 20)?;
            let q2 = q.sibling(P::empty())?;
            let go = UserEvent::new(&cx)?;
            let held = q2.after(&[&go]);
            scope(|s| -> Result<()> {
                let t = s.spawn(|| held.with_mapped(&b, |x| x[5]));
                ms(500);
                println!("read {}", q.to_vec(&b)?.len());
                ms(100);
                go.complete()?;
                println!("{:?}", t.join());
                Ok(())
            })?;
            q2.finish()?;
        }
        "map2" => {
            let b = q.zeros::<u8>(16 << 20)?;
            let q2 = q.sibling(P::empty())?;
            let t0 = Instant::now();
            scope(|s| {
                s.spawn(|| {
                    while t0.elapsed().as_secs() < 5 {
                        q2.with_mapped(&b, |x| x[5]).unwrap();
                    }
                });
                let mut out = vec![0; 16 << 20];
                while t0.elapsed().as_secs() < 5 {
                    q.read(&b, &mut out).unwrap();
                }
            });
        }
        "ooo" => {
            let o = q.sibling(P::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
            let (mut x, mut y) = (o.zeros::<u8>(4)?, o.zeros::<u8>(n << 20)?);
            o.finish()?;
            let go = UserEvent::new(&cx)?;
            o.after(&[&go]).fill(&mut x, 1)?;
            o.write(&mut y, &vec![1; n << 20])?;
            go.complete()?;
        }
        "ooosvm" => {
            let o = q.sibling(P::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
            let (mut x, y) =
                (o.zeros::<u8>(4)?, o.svm::<u8>(4, if n == 0 { Svm::Fine } else { Svm::Coarse })?);
            o.finish()?;
            let go = UserEvent::new(&cx)?;
            o.after(&[&go]).fill(&mut x, 1)?;
            o.with_mapped(&y, |_| ())?;
            go.complete()?;
        }
        "slowcb" => {
            let (tx, rx) = std::sync::mpsc::channel::<()>();
            q.marker()?.on_complete(move |_| drop(rx.recv_timeout(Duration::from_secs(20))))?;
            ms(300);
            let mut b = q.zeros::<u8>(8 << 20)?;
            for i in 0..=200 {
                if n == 0 {
                    drop(q.adopt(vec![1u8; 8 << 20])?);
                } else {
                    drop(q.write_async(&mut b, vec![1u8; 8 << 20])?);
                    b.get(0)?;
                }
                if i % 50 == 0 {
                    println!("{i}: {} MiB", rss());
                }
            }
            drop(tx);
        }
        "recfill" => {
            let v = Rgb { r: 1., g: 2., b: 3. };
            let mut b = q.zeros::<Rgb>(n)?;
            let mut c = q.record(|r| r.fill(&mut b, v))?;
            let go = UserEvent::new(&cx)?;
            q.after(&[&go]).fill(&mut b, v)?;
            drop(go);
            println!("{:?}", c.replay());
            println!("{:?}", b.get(0).map(|x| x.r));
        }
        "recquad" => {
            let mut b = q.zeros::<u32>(n)?;
            let t = Instant::now();
            let _c = q.record(|r| {
                (0..n).try_for_each(|i| {
                    let j = if a.len() > 3 { 0 } else { i };
                    r.fill(&mut *b.slice_mut(j..j + 1)?, 1)
                })
            })?;
            println!("{n}: {:?}", t.elapsed());
        }
        "explain" => {
            let src = "kernel void k(global uint* x, global uint* reports, uint report) { atomic_cmpxchg(reports + report, 0, 5); }";
            let k = Program::source(src).build_in(&cx)?.kernel("k")?;
            let bad = Assertions::new(|r| ["a", "b"][r[0] as usize].to_string());
            let good = Assertions::new(|_| "it failed".into());
            let (mut x, mut y) = (q.zeros::<u32>(1)?, q.zeros::<u32>(1)?);
            unsafe {
                q.launch_checked(&k, 1, &mut x, &bad)?;
                q.launch_checked(&k, 1, &mut y, &good)?;
            }
            let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| q.finish()));
            println!("{:?} {:?} {:?}", x.to_vec(), y.to_vec(), q.finish());
        }
        "native" => {
            let src = "kernel void k(global uint* x, global uint* reports, uint report) { atomic_cmpxchg(reports + report, 0, 5); }";
            let k = Program::source(src).build_in(&cx)?.kernel("k")?;
            let good = Assertions::new(|_| "it failed".into());
            let mut x = q.zeros::<u32>(1)?;
            unsafe {
                q.launch_checked(&k, 1, &mut x, &good)?;
            }
            q.run_native(&x, |x| println!("closure saw {x:?}"))?;
            println!("{:?}", q.finish());
        }
        "hold" => {
            let (mut x, mut y) = (q.zeros::<u32>(4)?, q.zeros::<u32>(4)?);
            let h = x.hold();
            let mut cx_ = q.record(|r| r.fill(&mut x, 9))?;
            scope(|s| {
                s.spawn(|| cx_.replay().unwrap());
            });
            println!("held, yet {:?}", x.to_vec()?);
            drop(h);
            let mut cy = q.record(|r| r.fill(&mut y, 9))?;
            std::mem::forget(x.hold());
            println!("unrelated: {:?}", cy.replay());
            scope(|s| {
                s.spawn(|| cy.replay().unwrap());
            });
        }
        "holddead" => {
            // No explicit hold: a fill of a 12-byte type takes one.
            let mut x = q.zeros::<u32>(4)?;
            let mut y = q.zeros::<u32>(4)?;
            let _cx = q.record(|r| r.fill(&mut x, 9))?;
            let q2 = q.sibling(P::empty())?;
            let mut cy = q2.record(|r| r.fill(&mut y, 9))?;
            let go = UserEvent::new(&cx)?;
            q.after(&[&go]).fill(&mut x, 1)?;
            scope(|s| {
                s.spawn(|| {
                    let _h = x.hold();
                    x.to_vec().unwrap()
                });
                ms(300);
                cy.replay().unwrap();
                go.complete().unwrap();
            });
        }
        "panic" => {
            let q2 = q.sibling(P::empty())?;
            q.marker()?.on_complete(|_| panic!("mine"))?;
            ms(500);
            println!("other {:?}, own {:?}", q2.finish(), q.finish());
        }
        "row1" => {
            let len = 1 << 16;
            let (mut t, v, mut i) =
                (q.zeros::<u32>(len)?, q.zeros::<u32>(len)?, q.zeros::<u32>(len)?);
            let mut ok = q.record(|r| r.fill(&mut i, 0))?;
            let mut wild = q.record(|r| r.fill(&mut i, 0x7000_0000))?;
            with_queue(&q, || t.scatter(&i, &v))?;
            q.finish()?;
            let t0 = Instant::now();
            scope(|s| {
                s.spawn(|| {
                    while t0.elapsed().as_secs() < 6 {
                        let _ = wild.replay();
                        let _ = ok.replay();
                    }
                });
                while t0.elapsed().as_secs() < 6 {
                    let _ = with_queue(&q, || t.scatter(&i, &v));
                }
            });
        }
        "pace" => {
            use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
            cx.set_transfer_mode(TransferMode::Staged);
            let turns = AtomicUsize::new(0);
            scope(|s| {
                for _ in 0..4 {
                    s.spawn(|| {
                        let mut b = q.zeros::<u8>(4).unwrap();
                        loop {
                            drop(q.write_async(&mut b, vec![0; 4]).unwrap());
                            turns.fetch_add(1, Relaxed);
                        }
                    });
                }
                let (mut last, t) = (0, Instant::now());
                let mut same = 0;
                while t.elapsed().as_secs() < 100 {
                    ms(3000);
                    let now = turns.load(Relaxed);
                    print!("{now} ");
                    same = if now == last { same + 1 } else { 0 };
                    if same == 6 {
                        println!("STUCK at {now}");
                        ms(15000);
                        println!("still {}", turns.load(Relaxed));
                        break;
                    }
                    last = now;
                }
                println!("turns {last}");
                std::process::abort();
            });
        }
        _ => unreachable!(),
    }
    println!("done");
    Ok(())
}
