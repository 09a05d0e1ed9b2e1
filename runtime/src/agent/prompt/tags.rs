//! Draws the outline's numbers on a screenshot.

use std::io::Cursor;

use burunner_compiler::language::roles;
use image::{ImageFormat, ImageResult, Rgb, RgbImage, imageops};

use crate::page::{Area, Node};

/// Seven rows of five pixels for each digit.
const DIGITS: [[u8; 7]; 10] = [
    [14, 17, 17, 17, 17, 17, 14],
    [4, 12, 4, 4, 4, 4, 14],
    [14, 17, 1, 2, 4, 8, 31],
    [30, 1, 1, 14, 1, 1, 30],
    [2, 6, 10, 18, 31, 2, 2],
    [31, 16, 30, 1, 1, 17, 14],
    [6, 8, 16, 30, 17, 17, 14],
    [31, 1, 2, 4, 8, 8, 8],
    [14, 17, 17, 14, 17, 17, 14],
    [14, 17, 17, 15, 1, 2, 12],
];
const DIGIT_WIDTH: u32 = 6;
const TAG_HEIGHT: u32 = 9;
const INK: Rgb<u8> = Rgb([255, 255, 255]);
const PAPER: Rgb<u8> = Rgb([150, 0, 70]);

/// The screenshot at one pixel to the CSS pixel, with a tag at the corner of each control and figure among `nodes`.
pub fn draw<'a>(png: &[u8], viewport: Area, nodes: impl Iterator<Item = &'a Node>) -> ImageResult<Vec<u8>> {
    let mut picture = image::load_from_memory_with_format(png, ImageFormat::Png)?.into_rgb8();
    let (width, height) = (viewport.width as u32, viewport.height as u32);
    if picture.dimensions() != (width, height) && width > 0 && height > 0 {
        picture = imageops::thumbnail(&picture, width, height);
    }
    let mut taken: Vec<Area> = Vec::new();
    for node in nodes.filter(|node| node.look.is_some() || roles::is_control(&node.role)) {
        let Some(area) = node.area.filter(|_| is_in_view(node, viewport)) else { continue };
        let tag = tag(node.number);
        // Above the element, where it hides none of it, and after any tag that is there already.
        let (width, height) = (f64::from(tag.width()), f64::from(TAG_HEIGHT));
        let mut place = Area { x: area.x.max(0.0).floor(), y: (area.y - height).max(0.0).floor(), width, height };
        while let Some(other) = taken.iter().find(|other| overlap(**other, place)) {
            place.x = other.x + other.width + 1.0;
        }
        imageops::replace(&mut picture, &tag, place.x as i64, place.y as i64);
        taken.push(place);
    }
    let mut numbered = Cursor::new(Vec::new());
    picture.write_to(&mut numbered, ImageFormat::Png)?;
    Ok(numbered.into_inner())
}

pub fn is_in_view(node: &Node, viewport: Area) -> bool {
    !node.clipped && node.area.is_some_and(|area| overlap(area, viewport))
}

fn overlap(one: Area, other: Area) -> bool {
    let starts_before_end = |it: Area, of: Area| it.x < of.x + of.width && it.y < of.y + of.height;
    starts_before_end(one, other) && starts_before_end(other, one)
}

fn tag(number: u32) -> RgbImage {
    let digits: Vec<[u8; 7]> = number.to_string().bytes().map(|digit| DIGITS[usize::from(digit - b'0')]).collect();
    RgbImage::from_fn(DIGIT_WIDTH * digits.len() as u32 + 1, TAG_HEIGHT, |x, y| {
        let row = digits.get((x / DIGIT_WIDTH) as usize).and_then(|rows| rows.get((y as usize).checked_sub(1)?));
        if row.is_some_and(|row| row & (32 >> (x % DIGIT_WIDTH)) != 0) { INK } else { PAPER }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_stands_above_its_element_at_any_density_of_pixels() {
        let mut png = Cursor::new(Vec::new());
        RgbImage::new(300, 150).write_to(&mut png, ImageFormat::Png).unwrap();
        let area = |x, y, width, height| Area { x, y, width, height };
        let node = |role: &str, x| Node {
            number: 17,
            role: role.into(),
            area: Some(area(x, 20.0, 9.0, 9.0)),
            ..Node::default()
        };
        let nodes = [node("button", 40.0), node("text", 10.0), node("button", -30.0)];
        let numbered = draw(png.get_ref(), area(0.0, 0.0, 100.0, 50.0), nodes.iter()).unwrap();
        let picture = image::load_from_memory(&numbered).unwrap().into_rgb8();
        assert_eq!(picture.dimensions(), (100, 50));
        assert_eq!(imageops::crop_imm(&picture, 40, 11, 13, 9).to_image(), tag(17));
        assert_eq!(picture.pixels().filter(|pixel| **pixel != Rgb([0; 3])).count(), 13 * 9);
    }
}
