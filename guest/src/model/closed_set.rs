//! Closed sets are enums here, and string ids wherever they leave the guest.

/// Declares an enum with the id of each variant, by which it is printed, serialised and parsed.
macro_rules! closed_set {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $id:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        #[derive(traversable::TraversableMut)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        $visibility enum $name {
            $($(#[$variant_meta])* #[serde(rename = $id)] $variant,)+
        }

        // Not every set is parsed.
        #[allow(dead_code)]
        impl $name {
            pub const IDS: &[&str] = &[$($id),+];

            pub fn id(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)+
                }
            }

            pub fn from_id(id: &str) -> Option<Self> {
                match id {
                    $($id => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.id()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.id())
            }
        }
    };
}

pub(crate) use closed_set;
