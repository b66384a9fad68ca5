// The gallery: each example, and what is changed in it so that it moves on a weak GPU. A frame costs
// its substeps times their passes, so larger particles and shorter frames help twice over.
// plugins/nbody is not here, since it needs compute shaders.

export interface Example {
  id: string;
  title: string;
  /** From the repository's root. By default, examples/ID.yaml. */
  path?: string;
  /** Its first line, where the example's own does not fit the page. */
  about?: string;
  /** The time that its thumbnail shows, in seconds. */
  poster: number;
  /** Dotted keys, as for `--set`, and their YAML. */
  changes: Record<string, string | number>;
}

export const EXAMPLES: Example[] = [
  {
    id: "elastic",
    title: "Shock wave",
    poster: 2,
    changes: {
      fps: 60,
      frames: 200,
      "groups.discs.radius": "[0.035, 0.08]",
      "groups.discs.sources.0.count": 4200,
      "groups.discs.sources.1.count": 750,
      "groups.discs.sources.1.mass": 45,
    },
  },
  {
    id: "dam_break",
    title: "Dam break",
    poster: 0.9,
    changes: { fps: 60, frames: 180, "groups.water.radius": 0.02 },
  },
  {
    id: "white_water",
    title: "White water",
    poster: 1.9,
    changes: { fps: 60, frames: 240, "groups.water.radius": 0.02 },
  },
  { id: "drink", title: "A drink", poster: 1.2, changes: { "groups.drink.radius": 0.002 } },
  {
    id: "smoke",
    title: "Fire and smoke",
    poster: 2.5,
    changes: { "groups.smoke.sources.0.rate": 1500 },
  },
  {
    id: "wader",
    title: "Wader",
    about: "A creature wades through a pool. Its walk is a skinned glTF animation.",
    poster: 1.6,
    changes: { "groups.water.radius": 0.016 },
  },
  {
    id: "breaker",
    title: "Breaker",
    poster: 1.35,
    changes: { fps: 60, frames: 300, "groups.sea.radius": 0.028 },
  },
  {
    id: "flag",
    title: "Flag",
    about: "A flag flies in a gusting wind.",
    poster: 2,
    changes: { fps: 60, frames: 360, "groups.flag.radius": 0.021 },
  },
  {
    id: "sparks",
    title: "Sparks",
    poster: 1,
    changes: { "groups.sparks.radius": "[0.0008, 0.002]", "groups.sparks.sources.0.rate": 3500 },
  },
  { id: "flame", title: "Looping flame", poster: 1.2, changes: {} },
  { id: "fireworks", title: "Fireworks", poster: 3, changes: {} },
  {
    id: "forest",
    title: "Forest",
    poster: 2,
    changes: {
      "groups.far.radius": 0.2,
      "groups.far.sources.0.depth": 5,
      "groups.distant.radius": 0.22,
      "groups.distant.sources.0.depth": 6,
      "groups.middle.radius": 0.23,
      "groups.middle.sources.0.depth": 7,
      "groups.near.radius": 0.22,
      "groups.near.sources.0.depth": 9,
      "groups.grass.sources.0.count": 300,
      "colliders.bank.position": "[16, -10.5]",
      "colliders.bank.size": "[44, 22.4]",
    },
  },
  {
    id: "oil_and_water",
    title: "Oil and water",
    poster: 1,
    changes: {
      fps: 90,
      frames: 540,
      "groups.liquid.radius": 0.005,
      "groups.liquid.params.compressibility": 0.08,
    },
  },
  {
    id: "sand",
    title: "Sand",
    poster: 1.3,
    changes: {
      fps: 60,
      frames: 240,
      "groups.sand.radius": "[0.008, 0.011]",
      "groups.sand.sources.0.rate": 1100,
    },
  },
  {
    id: "logo",
    title: "Logo",
    poster: 0.9,
    changes: { fps: 60, frames: 360, "groups.sand.radius": 0.011 },
  },
  {
    id: "mpm",
    title: "Jelly, snow and sand",
    path: "plugins/mpm/scene.yaml",
    poster: 0.3,
    changes: { fps: 180, frames: 450, "groups.blocks.radius": 0.007 },
  },
  {
    id: "snowball",
    title: "Snowball",
    poster: 0.22,
    changes: {
      fps: 360,
      frames: 300,
      "groups.snow.radius": 0.008,
      "groups.snow.sources.0.count": 1300,
    },
  },
  {
    id: "jelly",
    title: "Jelly",
    poster: 0.4,
    changes: { fps: 90, frames: 270, "groups.jelly.radius": 0.012 },
  },
  {
    id: "rubber",
    title: "Rubber",
    poster: 0.45,
    changes: { fps: 120, frames: 360, "groups.things.radius": 0.016 },
  },
  {
    id: "soft",
    title: "Soft shapes",
    path: "plugins/soft/scene.yaml",
    poster: 0.6,
    changes: { fps: 120, frames: 360, "groups.shapes.radius": 0.012 },
  },
  {
    id: "bath_toys",
    title: "Bath toys",
    poster: 0.45,
    changes: { fps: 180, frames: 450, "groups.toys.radius": 0.0125, "groups.water.radius": 0.015 },
  },
  {
    id: "torn_sheet",
    title: "Torn sheet",
    poster: 0.8,
    changes: {
      fps: 180,
      frames: 540,
      "groups.sheet.radius": 0.015,
      "groups.sand.radius": "[0.007, 0.008]",
      "groups.sand.sources.0.rate": 650,
    },
  },
  {
    id: "sand_column",
    title: "Sand column",
    poster: 0.27,
    changes: { fps: 180, frames: 210, "groups.sand.radius": 0.008 },
  },
  {
    id: "boids",
    title: "Fish",
    path: "plugins/boids/scene.yaml",
    poster: 6,
    changes: {
      "groups.fish.radius": 0.028,
      "groups.fish.params.sight": 14,
      "groups.fish.sources.0.count": 3000,
    },
  },
  {
    id: "floating",
    title: "Floating",
    poster: 0.55,
    changes: {
      fps: 60,
      frames: 240,
      "groups.water.radius": 0.025,
      "groups.water.params.compressibility": 0.06,
    },
  },
  {
    id: "hourglass",
    title: "Hourglass",
    poster: 0.7,
    changes: {
      fps: 120,
      frames: 780,
      "groups.sand.radius": "[0.0038, 0.0056]",
      "groups.sand.params": "{mean_overlap: 0.04}",
      "groups.sand.sources.0.count": 1250,
      // The neck is widened, or these grains would clog it.
      "colliders.glass.points.0.0": 0.035,
      "colliders.glass.points.11.0": -0.038,
    },
  },
  {
    id: "tap",
    title: "Tap",
    poster: 0.4,
    changes: { fps: 120, frames: 480, "groups.water.radius": 0.002 },
  },
  {
    id: "elastic_3d",
    title: "Collision",
    poster: 0.35,
    changes: { "groups.spheres.radius": "[0.024, 0.036]" },
  },
  {
    id: "honey",
    title: "Honey",
    poster: 1.1,
    changes: { fps: 180, frames: 720, "groups.honey.radius": 0.0012 },
  },
  {
    id: "dfsph",
    title: "Splash",
    path: "plugins/dfsph/scene.yaml",
    about: "A ball of water falls into a pool. Try changing the solver in mid-splash.",
    poster: 0.5,
    changes: { fps: 60, frames: 150, "groups.water.radius": 0.02 },
  },
];
