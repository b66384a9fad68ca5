// An FBX file's animation stack. As in Assimp, values change linearly between keys.
import { Matrix4 } from "three/src/math/Matrix4.js";
import { numbersOf, openFbx, partsOf, propertyOf, transformsOf } from "./fbx.js";
import type { FbxRecord } from "./fbx_records.js";
import { type Bone, findAnimation, type Rig, spanAt, type Spread } from "./rig.js";

const TICKS = 46186158000; // a second
const COMPONENTS: Record<string, number> = { "d|X": 0, "d|Y": 1, "d|Z": 2, "d|DeformPercent": 0 };

interface Link {
  from: FbxRecord;
  to: FbxRecord | undefined;
  property: string;
}

/** What is connected to an object, and what it is connected to, by the other's kind of record. */
class Links {
  private readonly inward = new Map<FbxRecord | undefined, Link[]>();
  private readonly outward = new Map<FbxRecord | undefined, Link[]>();

  constructor(objects: Map<string | undefined, FbxRecord>, connections: FbxRecord[]) {
    for (const [, id, parent, property = ""] of connections.map(({ values }) => values)) {
      const [from, to] = [objects.get(id), objects.get(parent)];
      if (!from) continue;
      const link = { from, to, property };
      if (!this.inward.get(to)?.push(link)) this.inward.set(to, [link]);
      if (!this.outward.get(from)?.push(link)) this.outward.set(from, [link]);
    }
  }

  into(object: FbxRecord | undefined, name: string): Link[] {
    return (this.inward.get(object) ?? []).filter(({ from }) => from.name === name);
  }

  within(objects: (FbxRecord | undefined)[], name: string, kind?: string): FbxRecord[] {
    return objects
      .flatMap((object) => this.into(object, name).map(({ from }) => from))
      .filter(({ values }) => !kind || values[2] === kind);
  }

  outOf(object: FbxRecord): Link[] {
    return this.outward.get(object) ?? [];
  }
}

interface Curve {
  target: FbxRecord | undefined;
  property: string;
  component: number;
  times: ArrayLike<number>;
  values: ArrayLike<number>;
}

async function curvesOf(links: Links, stack: FbxRecord | undefined): Promise<Curve[]> {
  const curves: Curve[] = [];
  for (const group of links.within(links.within([stack], "AnimationLayer"), "AnimationCurveNode")) {
    const drives = links.outOf(group).find(({ property }) => property);
    for (const { from, property } of links.into(group, "AnimationCurve")) {
      const component = COMPONENTS[property];
      const times = await numbersOf(from, "KeyTime");
      const values = await numbersOf(from, "KeyValueFloat");
      if (drives && component !== undefined && times?.length && values) {
        curves.push({ target: drives.to, property: drives.property, component, times, values });
      }
    }
  }
  return curves;
}

async function spreadOf(record: FbxRecord | undefined, name: string): Promise<Spread> {
  const vertices = (await numbersOf(record, "Indexes")) ?? [];
  return { vertices, values: (await numbersOf(record, name)) ?? [] };
}

interface Deformers {
  bones: Bone<FbxRecord | undefined>[];
  shapes: (Spread & { channel: FbxRecord })[];
}

async function deformersOf(links: Links, geometry: FbxRecord, place: Matrix4): Promise<Deformers> {
  const within = (kind: string): FbxRecord[] =>
    links.within(links.within([geometry], "Deformer", kind), "Deformer");
  const bones = within("Skin").map(async (cluster) => {
    const bound = await numbersOf(cluster, "TransformLink");
    return {
      ...(await spreadOf(cluster, "Weights")),
      joint: links.within([cluster], "Model")[0],
      unbind: (bound ? new Matrix4().fromArray(bound).invert() : new Matrix4()).multiply(place),
    };
  });
  const shapes = within("BlendShape").map(async (channel) => ({
    ...(await spreadOf(links.within([channel], "Geometry")[0], "Vertices")),
    channel,
  }));
  // Both are awaited at once, so that a refusal of either is caught.
  const [allBones, allShapes] = await Promise.all([Promise.all(bones), Promise.all(shapes)]);
  return { bones: allBones, shapes: allShapes };
}

/** The stack's own start and stop, or else those of its keys. */
function rangeOf(stack: FbxRecord | undefined, curves: Curve[]): [number, number] {
  const [start = 0, stop = 0] = ["LocalStart", "LocalStop"].map(
    (end) => propertyOf(stack, end)?.[0],
  );
  if (start || stop || curves.length === 0) return [start, stop];
  return [
    Math.min(...curves.map(({ times }) => times[0] ?? 0)),
    Math.max(...curves.map(({ times }) => times[times.length - 1] ?? 0)),
  ];
}

export async function readFbxRig(bytes: Uint8Array, name: string): Promise<Rig> {
  const file = openFbx(bytes);
  const parts = await partsOf(file);
  const links = new Links(file.objects, file.connections);
  const stacks = [...file.objects.values()].filter((object) => object.name === "AnimationStack");
  const names = stacks.map(({ values }) => values[1]?.replace(/^AnimStack::|\0.*/gs, "") ?? "");
  const stack = stacks[findAnimation(names, name)];
  const curves = await curvesOf(links, stack);
  const [start, stop] = rangeOf(stack, curves);
  const rigged = await Promise.all(
    parts.map(async ({ model, geometry, place = new Matrix4() }) => ({
      model,
      ...(await deformersOf(links, geometry, place)),
    })),
  );

  const posesAt: Rig["posesAt"] = (seconds) => {
    const changed = new Map<FbxRecord | undefined, Map<string, number[]>>();
    for (const { target, property, component, times, values } of curves) {
      const own = changed.get(target) ?? new Map<string, number[]>();
      const usual = Number(property === "Lcl Scaling");
      const numbers = own.get(property) ?? propertyOf(target, property) ?? [usual, usual, usual];
      const [before, after, share] = spanAt(times, start + seconds * TICKS);
      numbers[component] = (1 - share) * (values[before] ?? 0) + share * (values[after] ?? 0);
      changed.set(target, own.set(property, numbers));
    }
    const placeOf = (model: FbxRecord | undefined): Matrix4 => {
      if (!model) return new Matrix4();
      const parent = links
        .outOf(model)
        .find(({ to, property }) => to?.name === "Model" && !property);
      return placeOf(parent?.to).multiply(transformsOf(model, changed.get(model)).local);
    };
    return rigged.map(({ model, bones, shapes }) => ({
      place: model ? placeOf(model).multiply(transformsOf(model).geometric) : new Matrix4(),
      morphs: shapes.map((shape) => ({
        ...shape,
        weight: (changed.get(shape.channel)?.get("DeformPercent")?.[0] ?? 0) / 100,
      })),
      bones: bones.map((bone) => ({ ...bone, matrix: placeOf(bone.joint).multiply(bone.unbind) })),
    }));
  };
  return { parts, duration: (stop - start) / TICKS, posesAt };
}
