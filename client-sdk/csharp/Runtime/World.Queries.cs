#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    // Casts, overlaps and tile maps.
    public unsafe partial class World
    {
        /// <summary>What a ray meets, the nearest first.</summary>
        public Results<Hit> CastRay(Point from, Vec2 translation, QueryFilter filter = default) =>
            Cast(null, from, 0, translation, filter.ToNative());

        /// <summary>What a moving shape meets, the nearest first.</summary>
        public Results<Hit> CastShape(
            in Shape shape, Point from, double angle, Vec2 translation, QueryFilter filter = default)
        {
            using var arguments = Arguments.Begin();
            NativeShape given = shape.ToNative(arguments);
            return Cast(&given, from, angle, translation, filter.ToNative());
        }

        /// <summary>The shapes that hold a point.</summary>
        public Results<Hit> OverlapPoint(Point point, QueryFilter filter = default) =>
            Overlap(null, point, 0, filter.ToNative());

        /// <summary>The shapes that a shape overlaps.</summary>
        public Results<Hit> OverlapShape(in Shape shape, Point position, double angle, QueryFilter filter = default)
        {
            using var arguments = Arguments.Begin();
            NativeShape given = shape.ToNative(arguments);
            return Overlap(&given, position, angle, filter.ToNative());
        }

        /// <summary>
        /// Moves a shape that is no chain, sliding along what it meets. <paramref name="touches"/> are in the order in
        /// which they were met.
        /// </summary>
        public Slide SlideShape(
            in Shape shape, Point from, double angle, Vec2 translation, out Results<SlideTouch> touches,
            QueryFilter filter = default, SlideOptions options = default)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            NativeShape given = shape.ToNative(arguments);
            var met = new NativeFilter
            {
                Mask = filter.Mask,
                Sensors = Native.Bool(filter.Sensors),
                IgnoreBody = filter.IgnoreBody,
            };
            options.SkipOneWay |= filter.SkipOneWay;
            Slide slide;
            SlideTouch* items;
            nuint count;
            Native.Check(Native.pawl_world_slide_shape(
                world, &given, Native.Size<NativeShape>(), from, angle, translation, &met, &options,
                Native.Size<SlideOptions>(), &slide, Native.Size<Slide>(), Native.Size<SlideTouch>(), &items, &count));
            touches = Arena.List(items, count);
            return slide;
        }

        /// <summary>The size of a body's tile map.</summary>
        public TileMapInfo TileMap(Id body)
        {
            using Pin world = Pin();
            TileMapInfo map;
            Native.Check(Native.pawl_world_tile_map(world, body, &map, Native.Size<TileMapInfo>()));
            return map;
        }

        /// <summary>
        /// Fills <paramref name="tiles"/> with a rectangle of the map, row by row from the lower left. Outside is 0.
        /// </summary>
        public void ReadTiles(Id body, int x, int y, int width, int height, Span<ushort> tiles)
        {
            if (width < 0 || height < 0 || (long)width * height > tiles.Length)
            {
                throw new ArgumentException($"{width} by {height} tiles do not fit in {tiles.Length}.", nameof(tiles));
            }
            if (width == 0 || height == 0) return;
            using Pin world = Pin();
            fixed (ushort* first = tiles)
            {
                Native.Check(Native.pawl_world_tiles(world, body, x, y, (uint)width, (uint)height, first));
            }
        }

        /// <summary>The cell of a body's map at a point of the world.</summary>
        public TileCell TileAt(Id body, Point point)
        {
            using Pin world = Pin();
            TileCell cell;
            Native.Check(Native.pawl_world_tile_at(world, body, point, &cell, Native.Size<TileCell>()));
            return cell;
        }

        /// <summary>The tag and the values of a kind of tile.</summary>
        public Utf8Text TileKind(Id body, uint tile, out Results<Datum> data)
        {
            using Pin world = Pin();
            nint tag;
            NativeDatum* items;
            nuint count;
            Native.Check(
                Native.pawl_world_tile_kind(world, body, tile, &tag, Native.Size<NativeDatum>(), &items, &count));
            Lease lease = Arena.Begin();
            Utf8Text text = lease.Text(Arena.KeepText(tag));
            data = Datum.List(Arena, items, count);
            return text;
        }

        private Results<Hit> Cast(
            NativeShape* shape, Point from, double angle, Vec2 translation, NativeQueryFilter filter)
        {
            using Pin world = Pin();
            Hit* hits;
            nuint count;
            Native.Check(Native.pawl_world_cast(
                world, shape, Native.Size<NativeShape>(), from, angle, translation, &filter,
                Native.Size<NativeQueryFilter>(), Native.Size<Hit>(), &hits, &count));
            return Arena.List(hits, count);
        }

        private Results<Hit> Overlap(NativeShape* shape, Point position, double angle, NativeQueryFilter filter)
        {
            using Pin world = Pin();
            Hit* hits;
            nuint count;
            Native.Check(Native.pawl_world_overlap(
                world, shape, Native.Size<NativeShape>(), position, angle, &filter, Native.Size<NativeQueryFilter>(),
                Native.Size<Hit>(), &hits, &count));
            return Arena.List(hits, count);
        }
    }
}
