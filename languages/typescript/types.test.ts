import { describe, expect, it } from 'vitest';
import { checkCalls } from '../testing/check-calls.ts';

const ANIMALS = `
  class Cat { kind = 'cat' as const; speak() {} }
  class Dog { kind = 'dog' as const; speak() {} }`;

function check(text, fileName = 'a.ts') {
  return checkCalls({ [fileName]: (fileName === 'a.ts' ? ANIMALS : ANIMALS.replaceAll(' as const', '')) + text });
}

describe('declared types', () => {
  it('reads each kind of type', () =>
    check(`
      interface Home { pet: Cat; [room: string]: any }
      declare const make: () => Dog;
      function f(a: Home['pet'], b: ReturnType<typeof make>, c: InstanceType<typeof Cat>, d: [Cat, Dog],
        e: Record<string, Dog>, g: Partial<Home>, h: new () => Cat, i: { (): Dog }, j: { [K in keyof Home]: Home[K] },
        k: Awaited<Promise<Cat>>, l: Cat | Dog | null, m: Parameters<(dog: Dog) => void>[0]) {
        a.speak(); // -> Cat.speak
        b.speak(); // -> Dog.speak
        c.speak(); // -> Cat.speak
        d[1].speak(); // -> Dog.speak
        e.rex.speak(); // -> Dog.speak
        g.pet?.speak(); // -> Cat.speak
        new h().speak(); // -> Cat.speak
        i().speak(); // -> Dog.speak
        j.pet.speak(); // -> Cat.speak
        k.speak(); // -> Cat.speak
        l!.speak(); // -> Cat.speak, Dog.speak
        m.speak(); // -> Dog.speak
      }`));

  it('lets a declared type or a cast win over the value, even when it is any', () =>
    check(`
      function f(cat: Cat) {
        const loose: any = cat;
        loose.speak();
        (cat as any).speak();
        (cat as unknown as Dog).speak(); // -> Dog.speak
        (cat satisfies object).speak(); // -> Cat.speak
        const hide = (): any => cat;
        hide().speak(); // -> f.hide
      }`));

  it('types fields, accessors, parameter properties and this', () =>
    check(`
      class Home {
        #dog?: Dog;
        constructor(private cat: Cat) {}
        get pet() { return this.cat; }
        set pet(value) {}
        self(): this { return this; }
        run() {
          this.#dog.speak(); // -> Dog.speak
          [].map(() => this.pet.speak()); // -> Cat.speak
          [].map(function () { this.self(); });
        }
      }
      class Flat extends Home { own() {
        this.self().own(); // -> Home.self, Flat.own
      } }
      function bound(this: Dog) {
        this.speak(); // -> Dog.speak
      }`));
});

describe('inferred types', () => {
  it('carries types through containers, and never takes their methods for ours', async () => {
    const { unresolved } = await check(`
      function get() {}
      function f(cats: readonly Cat[], dogs: Map<string, Dog>, named: { [name: string]: Cat }) {
        cats.filter(Boolean).forEach((cat) => cat.speak()); // -> Cat.speak
        cats.map(() => dogs.get('')!).at(0).speak(); // -> Dog.speak
        for (const [, dog] of dogs) dog.speak(); // -> Dog.speak
        [...dogs.values()][0].speak(); // -> Dog.speak
        Array.from(new Set(cats)).pop().speak(); // -> Cat.speak
        Object.values({ first: named[String(1)] }).sort((cat) => cat.speak()); // -> Cat.speak
        const gathered = [];
        gathered.push(cats[0]);
        gathered[0].speak(); // -> Cat.speak
        console.log(JSON.stringify(Math.max(1)).trim().split(''), new Error().toString());
      }`);
    expect(unresolved).toEqual([]);
  });

  it('carries types through promises and generators', () =>
    check(`
      async function f(cat: Cat, dog: Promise<Dog>) {
        const later = async () => cat;
        (await later()).speak(); // -> f.later, Cat.speak
        dog.then(later).then((pet) => pet.speak()); // -> Cat.speak
        const [first, second] = await Promise.all([cat, dog]);
        first.speak(); // -> Cat.speak
        second.speak(); // -> Dog.speak
        for (const pet of await Promise.all([dog].map((each) => each))) pet.speak(); // -> Dog.speak
        async function* stream() { yield cat; }
        for await (const pet of stream()) pet.speak(); // -> f.stream, Cat.speak
        const litter = { *[Symbol.iterator]() { yield cat; } };
        for (const pet of litter) pet.speak(); // -> Cat.speak
      }`));

  it('gives callbacks the parameters that are expected of them', () =>
    check(`
      type Visit = (cat: Cat) => void;
      declare function walk(options: { visits: Visit[]; last?: Visit }): void;
      walk({ // -> walk
        visits: [(cat) => cat.speak()], // -> Cat.speak
        last(cat) { cat.speak(); }, // -> Cat.speak
      });
      const visit: Visit = (cat) => cat.speak(); // -> Cat.speak
      function make(): Visit {
        return (cat) => cat.speak(); // -> Cat.speak
      }
      unknown((cat) => cat.speak());`));

  it('reads a member whose key is a symbol, and sees through bind', () =>
    check(`
      const PET = Symbol(), NAME = 'pet';
      function f(home: { [PET]: Cat; pet: Dog }) {
        home[PET].speak(); // -> Cat.speak
        home[NAME].speak(); // -> Dog.speak
        const find = () => home.pet;
        const bound = find.bind(null);
        bound().speak(); // -> Dog.speak
      }`));

  it('lets a later member of an object hide an earlier one', () =>
    check(`
      const base = { one() {}, two() {} };
      const mixed = { one() {}, ...base };
      const own = { ...base, two() {} };
      mixed.one(); // -> base.one
      own.two(); // -> own.two`));

  it('follows assignments to a variable without a type', () =>
    check(`
      function f(cat: Cat, dog: Dog, flag) {
        let pet;
        pet = cat;
        pet.speak(); // -> Cat.speak
        if (flag) pet = dog;
        pet.speak(); // -> Cat.speak, Dog.speak
        pet = dog;
        pet.speak(); // -> Dog.speak
        later(() => pet.speak()); // -> Cat.speak, Dog.speak
      }`));
});

describe('narrowing', () => {
  it('follows instanceof, guards and early returns', () =>
    check(`
      declare function isDog(pet: unknown): pet is Dog;
      function f(pet: Cat | Dog, home: { pet: Cat | Dog; other: Cat | Dog }) {
        if (pet instanceof Cat) pet.speak(); // -> Cat.speak
        else pet.speak(); // -> Dog.speak
        pet.speak(); // -> Cat.speak, Dog.speak
        isDog(home.pet) && home.pet.speak(); // -> isDog, Dog.speak
        if (!(home.pet instanceof Cat)) return;
        home.pet.speak(); // -> Cat.speak
        home.pet = home.other;
        home.pet.speak(); // -> Cat.speak, Dog.speak
        if (!isDog(pet)) throw 1; // -> isDog
        later(() => pet.speak()); // -> Dog.speak
        later((pet) => pet.speak());
      }`));

  it('follows discriminants', () =>
    check(`
      function f(pet: Cat | Dog) {
        pet.kind === 'cat' ? pet.speak() : 0; // -> Cat.speak
        switch (pet.kind) {
          case 'dog':
            pet.speak(); // -> Dog.speak
          case 'cat':
            pet.speak(); // -> Cat.speak, Dog.speak
        }
        if (pet.kind !== 'dog') return;
        pet.speak(); // -> Dog.speak
      }`));
});

describe('JavaScript', () => {
  it('reads classes made of functions and prototypes', () =>
    check(
      `
      function Home() {
        this.pet = new Cat(); // -> Cat
      }
      Home.prototype.open = function () {
        this.pet.speak(); // -> Cat.speak
      };
      Home.make = () => new Home(); // -> Home
      function Flat() {}
      Flat.prototype = Object.create(Home.prototype);
      function Hut() {}
      Hut.prototype = { lock() {
        this.lock(); // -> Hut.lock
      } };
      Home.make().open(); // -> Home.make, Home.open
      new Flat().open(); // -> Flat, Home.open
      class Yard {
        constructor() { this.pet = null; this.call = this.call.bind(this); }
        fill() { this.pet = new Dog(); } // -> Dog
        call() { this.pet.speak(); } // -> Dog.speak
      }
      new Yard().call(); // -> Yard, Yard.call`,
      'a.js',
    ));

  it('keeps a static member apart from a method of its name, and never calls `constructor` by name', () =>
    check(
      `
      function Type() { this.cast = this.cast.bind(this); }
      Type.prototype[Symbol.iterator] = function () {
        this.cast(); // -> Type.cast~2
      };
      Type.cast = function () {};
      Type.prototype.cast = function () {
        this.cast(); // -> Type.cast~2
      };
      Type.prototype.convert = Type.prototype.cast;
      new Type().convert(); // -> Type, Type.convert
      class Point { constructor() {} copy() {
        new this.constructor().copy(); // -> Point.copy
      } }`,
      'a.js',
    ));

  it('takes types from JSDoc', () =>
    checkCalls({
      'pets.js': `
        export class Cat { speak() {} }
        export class Dog { speak() {} }
        /**
         * @typedef {Object} Home
         * @property {?Cat} [pet] The cat.
         */
        /**
         * @callback Visit
         * @param {Dog} dog
         */`,
      'a.js': `
        /** @import { Dog, Visit } from './pets.js' */
        /** @typedef {import('./pets.js').Home} Home */
        /**
         * @param {Home} home
         * @param {Object} options
         * @param {Array.<Dog>=} options.dogs
         * @param {function(Dog): void} visit
         * @param {*} anything
         * @param {not a type} broken
         * @returns {Dog}
         */
        function f(home, { dogs }, visit, anything, broken) {
          home.pet.speak(); // -> pets.js::Cat.speak
          dogs[0].speak(); // -> pets.js::Dog.speak
          anything.speak();
          /** @type {Dog} */ (anything).speak(); // -> pets.js::Dog.speak
        }
        f(0, 0, (dog) => dog.speak()); // -> f, pets.js::Dog.speak
        /** @type {Visit} */
        const visit = (dog) => dog.speak(); // -> pets.js::Dog.speak
        /**
         * @template T
         * @param {T[]} values
         * @return {T}
         */
        function first(values) {}
        first([f()]).speak(); // -> first, f, pets.js::Dog.speak`,
    }));

  it('ignores JSDoc types in TypeScript', () =>
    check(`
      /** @param {Cat} pet */
      function f(pet) { pet.speak(); }`));
});
