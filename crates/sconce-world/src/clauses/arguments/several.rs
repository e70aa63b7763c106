//! Arguments that are themselves sets (M7.1). All of this is interpreted.

use sconce_scenario::{Type, named};

use super::Using;
use crate::clauses::copies::table;
use crate::clauses::language::{gathered, sets};
use crate::clauses::rooms;
use crate::machine::scratch::FOUND;
use crate::machine::*;

/// The members that an argument is drawn from, with those that are one choice together.
pub fn pool<M: Machine>(using: &Using<M>, game: &View<M>, at: usize) -> Vec<Real<M>> {
    let mut pool = Vec::<Real<M>>::new();
    using.each_member(game, at, &mut |member| {
        let last_alike =
            pool.iter().rposition(|&other| using.are_one(game, at, [member, other]).get());
        pool.insert(last_alike.map_or(pool.len(), |it| it + 1), member);
        game.leave_if(!rooms::may_look_at(game, pool.len().into(), None), Exit::Found)
    });
    pool
}

/// Shows `visit` each different set that an argument can be, the smallest first.
pub fn each<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    visit: sets::Visit<M>,
) -> Flow {
    let (pool, sizes) = (pool(using, game, at), using.procedure.takes[at].count.clone());
    sizes.into_iter().flatten().try_for_each(|size| {
        each_of_size(using, game, (at, size as usize), (&pool, &mut Vec::new()), visit)
    })
}

/// Shows `visit` each way to bring the `taken` members up to a size, from those that come first on.
pub fn each_of_size<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    (at, size): (usize, usize),
    (pool, taken): (&[Real<M>], &mut Vec<Real<M>>),
    visit: sets::Visit<M>,
) -> Flow {
    if taken.len() == size {
        game.leave_if(!rooms::may_look_at(game, (10 * size + 10).into(), None), Exit::Found)?;
        return visit(as_set(game, taken));
    }
    for next in 0..(pool.len() + taken.len() + 1).saturating_sub(size) {
        if next == 0 || !using.are_one(game, at, [pool[next - 1], pool[next]]).get() {
            taken.push(pool[next]);
            each_of_size(using, game, (at, size), (&pool[next + 1..], taken), visit)?;
            taken.pop();
        }
    }
    Ok(())
}

fn as_set<M: Machine>(game: &View<M>, members: &[Real<M>]) -> Real<M> {
    gathered::gather(game, |_| members.iter().for_each(|member| game.push(FOUND, member.bits())))
}

/// Takes a set as an argument, if it has a right size and each of its members is another of the pool's.
pub fn accept<M: Machine>(
    using: &Using<M>,
    game: &View<M>,
    at: usize,
    set: Real<M>,
    kind: Type,
) -> bool {
    let (parameter, mut pool) = (&using.procedure.takes[at], pool(using, game, at));
    let wanted = gathered::members(game.now().expect("it is interpreted"), set.get());
    let is_left_out = parameter.is_optional && pool.is_empty() && wanted.is_empty();
    let is_kind = parameter.member == Type::Copy && kind != Type::set_of(Type::Copy);
    let take = |&wanted: &f64| {
        let is_it = |&member: &Real<M>| if is_kind { table::kind_of(named(member)).get() as f64 } else { member.get() } == wanted;
        Some(pool.remove(pool.iter().position(is_it)?))
    };
    let Some(members) = wanted.iter().map(take).collect::<Option<Vec<_>>>() else { return false };
    using.set(game, at, as_set(game, &members));
    is_left_out
        || (set.exists().get()
            && parameter
                .count
                .as_ref()
                .is_some_and(|count| count.contains(&(members.len() as u32))))
}
