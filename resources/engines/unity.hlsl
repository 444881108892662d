// Stands in for Unity's own headers, such as UnityCG.cginc, where they are not among the includes.
#pragma once
#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
