//! A page that opens when a step first needs it, and the cookies that it shares with `request` steps.

use std::time::Duration;

use futures::future::LocalBoxFuture;

use super::{Cause, Stop};
use crate::driver::Cookie;
use crate::page::{Journal, Page, Routes, Tape};
use crate::request::Jar;

/// Whose page it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visitor {
    /// It starts with the case's cookies and stored login.
    Main,
    /// It starts with nothing.
    Guest,
}

/// Opens a page that is ready for a case.
pub type Opener<'a, P> = &'a dyn Fn(Visitor) -> LocalBoxFuture<'a, Result<P, Stop>>;

pub struct LazyPage<'a, P> {
    opener: Opener<'a, P>,
    visitor: Visitor,
    page: Option<P>,
    /// Those of the whole case.
    pub routes: Routes,
    /// That of the whole case.
    pub tape: Tape,
    /// It has the address that a reused session ended at, and has not loaded it.
    pub is_stand_in: bool,
    /// The cookies as they last were. Once the page is open, it has the say.
    jar: Jar,
    /// Those that requests have set and the page has yet to be given, in order.
    pending: Vec<Cookie>,
}

impl<'a, P: Page> LazyPage<'a, P> {
    pub fn new(opener: Opener<'a, P>) -> Self {
        Self {
            opener,
            visitor: Visitor::Main,
            routes: Routes::default(),
            tape: Tape::default(),
            page: None,
            is_stand_in: false,
            jar: Jar::default(),
            pending: Vec::new(),
        }
    }

    pub fn for_guest(&self) -> Self {
        Self { visitor: Visitor::Guest, routes: self.routes.clone(), tape: self.tape.clone(), ..Self::new(self.opener) }
    }

    /// A page with the case's settings, which is no user's.
    pub async fn open_spare(&self) -> Result<P, Stop> {
        (self.opener)(Visitor::Guest).await
    }

    pub async fn open(&mut self) -> Result<&mut P, Stop> {
        match &mut self.page {
            Some(page) => Ok(page),
            empty => {
                let page = empty.insert((self.opener)(self.visitor).await?);
                page.record_on(&self.tape);
                if !self.routes.is_empty() {
                    page.follow_routes(&self.routes).await?;
                }
                set_pending(&mut self.pending, page).await;
                Ok(page)
            }
        }
    }

    /// Tells the page that there are routes, if it is open.
    pub async fn follow_routes(&mut self) -> Result<(), Stop> {
        if let Some(page) = &mut self.page {
            page.follow_routes(&self.routes).await?;
        }
        Ok(())
    }

    pub fn if_open(&mut self) -> Option<&mut P> {
        self.page.as_mut()
    }

    /// Tells the cookies that the opener gives to a page, for the requests that come before there is one.
    pub fn start_with_cookies(&mut self, jar: Jar) {
        self.jar = jar;
    }

    /// The cookies once the last action has had its answers, which may set some. It opens no page.
    pub async fn cookies(&mut self, timeout: Duration) -> Result<Jar, Stop> {
        if let Some(page) = &mut self.page {
            page.await_requests(timeout).await?;
            let late = |_| Stop::new(Cause::Broken, "the browser does not tell its cookies");
            self.jar = tokio::time::timeout(timeout, page.cookies()).await.map_err(late)??.into_iter().collect();
        }
        Ok(self.jar.clone())
    }

    /// Notes the cookies as they are now, for when the page is gone.
    pub async fn remember_cookies(&mut self, timeout: Duration) {
        if let Some(page) = &mut self.page
            && let Ok(Ok(cookies)) = tokio::time::timeout(timeout, page.cookies()).await
        {
            self.jar = cookies.into_iter().collect();
        }
    }

    /// Lets go of a page that broke. The next one opens with the cookies that it last had.
    pub fn discard(&mut self) {
        (self.page, self.is_stand_in, self.pending) = (None, false, self.jar.cookies().to_vec());
    }

    pub fn last_known_cookies(&self) -> &Jar {
        &self.jar
    }

    /// It opens no page. A browser that is broken is left for the next step to find.
    pub async fn set_cookies(&mut self, cookies: Vec<Cookie>, timeout: Duration) {
        cookies.iter().for_each(|cookie| self.jar.store(cookie.clone()));
        self.pending.extend(cookies);
        if let Some(page) = &mut self.page {
            tokio::time::timeout(timeout, set_pending(&mut self.pending, page)).await.ok();
        }
    }

    /// Empty until the page opens.
    pub fn journal(&self) -> Journal {
        self.page.as_ref().map(Page::journal).unwrap_or_default()
    }
}

async fn set_pending(cookies: &mut Vec<Cookie>, page: &mut impl Page) {
    for cookie in std::mem::take(cookies) {
        // The browser would drop the same cookie without a word if the page had been sent it.
        page.set_cookie(&cookie).await.ok();
    }
}
