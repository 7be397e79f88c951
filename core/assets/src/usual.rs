//! What a file is most likely to become, for showing one that no rule names.

use crate::read::Native;
use crate::read::spritepad::SPRITE;
use crate::{Art, Asset, Kind, Recipe, Rect, Size};

impl Kind {
    /// Whether it makes something of this asset that can be seen or heard.
    pub fn takes(self, asset: &Asset) -> bool {
        match asset {
            Asset::Art(_) => self.is_from_picture(),
            Asset::Sound(_) => self == Self::AmigaSample,
            Asset::Tune(_) => self == Self::C64Tune,
        }
    }

    /// The machine's kinds that this asset could be converted to, the likeliest first.
    pub fn suiting(asset: &Asset, machine: &str) -> Vec<Self> {
        let kinds = Self::ALL.iter().copied().filter(|kind| kind.machine() == Some(machine));
        let mut kinds: Vec<_> = kinds.filter(|kind| kind.takes(asset)).collect();
        if let Asset::Art(art) = asset {
            kinds.sort_by_key(|kind| !kind.is_likely_for(art));
        }
        kinds
    }

    fn is_likely_for(self, art: &Art) -> bool {
        let Size { width, height } = art.frame.unwrap_or(art.area().size());
        let is_screen = matches!((width, height), (320 | 160, 200));
        match (self, &art.native) {
            (Self::AmigaTiles, Some(Native::Tiled(_))) => true,
            (Self::C64Charset, Some(Native::Tiled(_) | Native::CharPad(_))) => true,
            (_, Some(Native::Tiled(_) | Native::CharPad(_))) => false,
            (Self::C64Koala, _) => is_screen,
            (Self::C64Sprites, _) => art.is_sheet_of(SPRITE) || width <= 24 && height <= 21,
            (Self::C64Bitmap, _) => !is_screen && !Self::C64Sprites.is_likely_for(art),
            _ => false,
        }
    }
}

impl Art {
    pub fn area(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.picture.width, height: self.picture.height }
    }

    fn is_sheet_of(&self, Size { width, height }: Size) -> bool {
        self.picture.width.is_multiple_of(width) && self.picture.height.is_multiple_of(height)
    }

    /// The size of the frames that the file has, or that the recipe cuts it into.
    pub fn frame_size(&self, recipe: Option<&Recipe>) -> Option<Size> {
        let sprite = recipe.filter(|it| it.kind == Kind::C64Sprites).map(|_| SPRITE);
        let cut = recipe.and_then(|recipe| recipe.options.frame).or(sprite);
        self.frame.or(cut.filter(|&size| self.is_sheet_of(size)))
    }

    /// The recipe whose limits the file's own format has.
    pub fn own_recipe(&self) -> Option<Recipe> {
        match self.native.as_ref()? {
            Native::Koala(koala) => {
                let mut recipe = Recipe::plain(Kind::C64Koala);
                recipe.options.background = Some(koala.colours(0)[0]);
                Some(recipe)
            }
            Native::SpritePad(_) => Some(Recipe::plain(Kind::C64Sprites)),
            Native::CharPad(_) | Native::Tiled(_) => None,
        }
    }
}
