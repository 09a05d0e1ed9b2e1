//! As many Firefoxes as there are contexts open at once.
//!
//! Only one tab of a Firefox has the focus, and the others get no `focus`, `blur` or `change` events. So two contexts
//! never share a process. One that is closed hands its process on to the next.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, join_all, ready};
use tokio::sync::{Mutex, OwnedMappedMutexGuard, OwnedMutexGuard};

use super::context::Context;
use super::instance::Instance;
use super::profile::Profile;
use crate::driver::{Browser, ContextExtras, ContextOptions, Driver, Launch, Listener, Pending};

/// It is locked while a context uses its instance.
type Slot = Arc<Mutex<Option<Instance>>>;
pub type Lease = OwnedMappedMutexGuard<Option<Instance>, Instance>;

pub struct Firefox {
    launch: Launch,
    /// Only one process can open the kept profile, so its cases take turns.
    kept: Slot,
    temporary: RefCell<Vec<Slot>>,
}

impl Firefox {
    /// No process starts before a context is opened.
    pub fn new(launch: &Launch) -> Self {
        Self { launch: launch.clone(), kept: Slot::default(), temporary: RefCell::default() }
    }

    /// One whose instance has `profile` if there is one, or else any that is free.
    fn reserve(&self, profile: &Profile) -> LocalBoxFuture<'static, OwnedMutexGuard<Option<Instance>>> {
        if profile.kept_in.is_some() {
            return self.kept.clone().lock_owned().boxed_local();
        }
        let mut slots = self.temporary.borrow_mut();
        loop {
            let free = slots.iter().filter_map(|slot| slot.clone().try_lock_owned().ok());
            // The tabs that a case has left open would be heard by the next.
            let free = free.filter(|slot| slot.is_none() || !self.launch.lingers());
            match free.max_by_key(|slot| slot.as_ref().map(|instance| instance.profile == *profile)) {
                Some(slot) => return ready(slot).boxed_local(),
                None => slots.push(Slot::default()),
            }
        }
    }
}

impl Browser for Firefox {
    /// An instance that has crashed or hangs is replaced when it is next needed.
    fn is_connected(&self) -> bool {
        true
    }

    fn ping(&self) -> Pending<()> {
        ready(Ok(())).boxed_local()
    }

    fn open(
        &self,
        options: ContextOptions,
        extras: ContextExtras,
        scripts: &'static str,
        listener: Rc<dyn Listener>,
    ) -> Pending<Rc<dyn Driver>> {
        let (launch, profile) = (self.launch.clone(), Profile::new(&self.launch, &options, &extras));
        let reserving = self.reserve(&profile);
        Box::pin(async move {
            let mut slot = reserving.await;
            let instance = match reusable(slot.take(), &profile).await {
                Some(instance) => instance,
                None => Instance::start(&launch, profile, scripts).await?,
            };
            let lease = OwnedMutexGuard::map(slot, |slot| slot.insert(instance));
            Ok(Context::open(lease, &options, &extras, launch.lingers(), listener).await? as Rc<dyn Driver>)
        })
    }

    fn stop(self: Box<Self>) -> LocalBoxFuture<'static, ()> {
        let lingers = self.launch.lingers();
        let stop = async move |slot: Slot| {
            let Some(instance) = slot.try_lock().ok().and_then(|mut slot| slot.take()) else { return };
            if lingers {
                instance.closed_by_user().await;
            }
            instance.stop().await;
        };
        let slots: Vec<Slot> = self.temporary.into_inner().into_iter().chain([self.kept]).collect();
        Box::pin(async move { drop(join_all(slots.into_iter().map(|slot| stop(slot))).await) })
    }
}

/// Stops an instance that cannot be used again.
async fn reusable(last: Option<Instance>, profile: &Profile) -> Option<Instance> {
    let mut instance = last?;
    if instance.profile == *profile && instance.is_tidy().await {
        return Some(instance);
    }
    instance.stop().await;
    None
}
