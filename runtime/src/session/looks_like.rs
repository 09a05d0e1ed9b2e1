//! `looks_like`: a picture that has come to rest is held against its baseline.

use std::path::Path;
use std::time::{Duration, Instant};

use burunner_compiler::expr::Value;
use burunner_compiler::plan::LooksLike;

use super::fill::fill_target;
use super::{Cause, Session, Stop};
use crate::baselines::{Baselines, Difference, Image};
use crate::event::trace::Happening;
use crate::event::{Attachment, TraceMode};
use crate::page::{Motif, Page, Picture};

/// A picture is still when another one, taken this much later, is the same.
const STILL_FOR: Duration = Duration::from_millis(100);

impl<P: Page> Session<'_, P> {
    pub(super) async fn looks_like(&mut self, check: &LooksLike) -> Result<(), Stop> {
        self.confirm_checks().await?;
        self.read_page_for(check.texts()).await?;
        let name = self.variables.render(&check.name)?;
        if name.trim().is_empty() || self.variables.secrets().would_leak(&name) {
            return Err(Stop::mistake("the name of a baseline can be neither empty nor secret"));
        }
        let fill = |target| fill_target(target, &self.variables);
        let target = check.target.as_ref().map(fill).transpose()?;
        let masks = check.masks.iter().map(fill).collect::<Result<Vec<_>, _>>()?;
        let subject = target.as_ref().map_or("the page".into(), ToString::to_string);
        let claim = format!("{subject} looks like {name}");
        self.transcript.announce("assert", format!("assert {claim}"));

        let secrets = self.variables.secrets().values();
        let motif =
            Motif { key: format!("looks_like {name}"), target: target.as_ref(), masks: &masks, secrets: &secrets };
        let page = &self.settings.page;
        let path = Baselines::path(&self.program.path(self.at.file), &name, page.launch.channel, page.extras.device);
        self.start().await?;
        self.page.open().await?.settle(self.settings.step_timeout).await?;
        self.await_likeness(&motif, &path, check.tolerance, format!("assertion failed: {claim}")).await?;
        if let Some(answers) = &mut self.transcript.observed {
            answers.answer(motif.key, Value::Bool(true));
        }
        Ok(())
    }

    async fn await_likeness(
        &mut self,
        motif: &Motif<'_>,
        path: &Path,
        tolerance: f64,
        refusal: String,
    ) -> Result<(), Stop> {
        let deadline = Instant::now() + self.settings.step_timeout;
        let mut earlier: Option<Image> = None;
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let image = match self.page.open().await?.picture(motif, left).await? {
                Picture::Taken(shot) => {
                    Image::from_shot(&shot).map_err(|error| Stop::of_error(Cause::Broken, &error))?
                }
                Picture::Mocked(is_alike) => {
                    self.transcript.has_proof |= is_alike;
                    return if is_alike { Ok(()) } else { Err(Stop::untrue(refusal)) };
                }
            };
            if image.unmasked_pixels() == 0 {
                return Err(Stop::mistake("the masks cover the whole picture, so it proves nothing"));
            }
            match earlier.as_ref().map(|earlier| (earlier, image.difference_from(earlier))) {
                Some((_, None)) => match self.hold_against_baseline(&image, path, tolerance)? {
                    None => return Ok(()),
                    Some((baseline, difference)) if left.is_zero() => {
                        self.attach([("Expected", &baseline), ("Actual", &image), ("Difference", &difference.image)]);
                        let expected = format!("{}, {}", self.program.shown(path), size_of(&baseline));
                        return Err(Stop::untrue(refusal)
                            .with_mismatch(expected, how_it_differs(&image, &baseline, &difference))
                            .with_help(
                                "the pictures are beside the screenshot; if the change is meant, run with --update",
                            ));
                    }
                    Some(_) => {}
                },
                Some((earlier, Some(motion))) if left.is_zero() => {
                    self.attach([("Earlier", earlier), ("Later", &image), ("Difference", &motion.image)]);
                    let stop = Stop::new(Cause::Obstructed, "the picture never held still");
                    return Err(
                        stop.with_help("the pictures beside the screenshot show what moves; put it under `mask`")
                    );
                }
                _ => {}
            }
            earlier = Some(image);
            self.page.open().await?.pause(STILL_FOR).await?;
        }
    }

    /// Gives the baseline and the difference, unless `image` matches it or has become it.
    fn hold_against_baseline(
        &mut self,
        image: &Image,
        path: &Path,
        tolerance: f64,
    ) -> Result<Option<(Image, Difference)>, Stop> {
        let shown = self.program.shown(path);
        let cannot = |verb, error: anyhow::Error| {
            Stop::new(Cause::BrokenForGood, format!("cannot {verb} the baseline {shown}: {error:#}"))
        };
        match self.baselines.read(path).map_err(|error| cannot("read", error))? {
            Some(baseline) => {
                let is_too_much = |it: &Difference| it.share > tolerance || image.size() != baseline.size();
                let difference = match image.difference_from(&baseline) {
                    Some(difference) if is_too_much(&difference) => difference,
                    tolerated => {
                        self.baselines.confirm(path);
                        self.transcript.has_proof = true;
                        self.trace_likeness(&baseline, image, tolerated);
                        return Ok(None);
                    }
                };
                if !self.baselines.may_renew(path) {
                    return Ok(Some((baseline, difference)));
                }
            }
            None if self.baselines.is_frozen() => {
                self.attach([("Actual", image)]);
                return Err(Stop::mistake(format!("there is no baseline {shown}, and --frozen writes none"))
                    .with_help("run once without --frozen on this system, look at the picture, and commit it"));
            }
            None => {}
        }
        self.baselines.write(path, image).map_err(|error| cannot("write", error))?;
        self.transcript.note(&format!("nothing was compared: wrote the baseline {shown}"));
        Ok(None)
    }

    fn attach<const N: usize>(&mut self, images: [(&str, &Image); N]) {
        self.transcript.attachments.extend(images.into_iter().filter_map(attachment));
    }

    fn trace_likeness(&mut self, baseline: &Image, image: &Image, tolerated: Option<Difference>) {
        if self.settings.trace == Some(TraceMode::On) {
            let difference = tolerated.as_ref().map(|difference| ("Difference", &difference.image));
            let images = [("Expected", baseline), ("Actual", image)].into_iter().chain(difference);
            self.transcript
                .moments
                .push(Happening::Comparison { pictures: images.filter_map(attachment).collect() }.now());
        }
    }
}

fn attachment((name, image): (&str, &Image)) -> Option<Attachment> {
    Some(Attachment { name: name.into(), png: image.to_png().ok()? })
}

fn size_of(image: &Image) -> String {
    format!("{}×{}", image.size().0, image.size().1)
}

fn how_it_differs(image: &Image, baseline: &Image, difference: &Difference) -> String {
    match image.size() == baseline.size() {
        true => format!("{} pixels differ ({:.2}%)", difference.pixels, difference.share * 100.0),
        false => format!("a picture of {}", size_of(image)),
    }
}
