//! Messages between the page and the worker, as postcard bytes.
//!
//! Both ends are one program, so a message cannot be malformed. Reading therefore has an error type
//! without values, which lets the compiler drop two thirds of what serde derives for it.

use std::fmt;

use js_sys::Uint8Array;
use postcard::de_flavors::Slice;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize, forward_to_deserialize_any};

pub fn encode(message: &impl Serialize) -> Uint8Array {
    Uint8Array::from(postcard::to_allocvec(message).unwrap_or_else(|_| malformed()).as_slice())
}

pub fn decode<T: DeserializeOwned>(bytes: &Uint8Array) -> T {
    let Ok(message) =
        T::deserialize(&mut Reader(postcard::Deserializer::from_bytes(&bytes.to_vec())));
    message
}

fn malformed() -> ! {
    panic!("the page and the worker disagree on a message")
}

#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl de::Error for Never {
    #[inline(always)]
    fn custom<T>(_: T) -> Self {
        malformed()
    }

    #[inline(always)]
    fn invalid_value(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        malformed()
    }

    #[inline(always)]
    fn invalid_length(_: usize, _: &dyn de::Expected) -> Self {
        malformed()
    }
}

struct Reader<'de>(postcard::Deserializer<'de, Slice<'de>>);

type Read<'de, V> = Result<<V as Visitor<'de>>::Value, Never>;

impl<'de> Reader<'de> {
    fn plain<T: Deserialize<'de>>(&mut self) -> T {
        T::deserialize(&mut self.0).unwrap_or_else(|_| malformed())
    }
}

macro_rules! plain {
    ($($deserialize:ident $visit:ident),*) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
            visitor.$visit(self.plain())
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Never;

    plain!(
        deserialize_bool visit_bool,
        deserialize_i32 visit_i32,
        deserialize_i64 visit_i64,
        deserialize_u8 visit_u8,
        deserialize_u16 visit_u16,
        deserialize_u32 visit_u32,
        deserialize_u64 visit_u64,
        deserialize_str visit_borrowed_str,
        deserialize_string visit_borrowed_str
    );

    forward_to_deserialize_any! {
        i8 i16 f32 f64 char bytes byte_buf unit unit_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Read<'de, V> {
        const { panic!("add this type to the wire's reader") }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        if self.plain() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Read<'de, V> {
        visitor.visit_seq(Items { left: self.plain(), reader: self })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Read<'de, V> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Read<'de, V> {
        visitor.visit_seq(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Read<'de, V> {
        visitor.visit_enum(self)
    }
}

/// The fields of a struct or a tuple, whose visitor knows their number.
impl<'de> de::SeqAccess<'de> for Reader<'de> {
    type Error = Never;

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Never> {
        seed.deserialize(self).map(Some)
    }
}

struct Items<'a, 'de> {
    left: u32,
    reader: &'a mut Reader<'de>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Never;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Never> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        self.reader.next_element_seed(seed)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'de> {
    type Error = Never;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Never> {
        Ok((seed.deserialize(self.plain::<u32>().into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Never;

    fn unit_variant(self) -> Result<(), Never> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Never> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Read<'de, V> {
        visitor.visit_seq(self)
    }
}
