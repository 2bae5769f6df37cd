<template>
  <user-avatar :size="avatarSize" @click="open($event)" />
  <BaseButton>{{ formatName(user) }} and plainText</BaseButton>
</template>

<script setup lang="ts" generic="T extends Record<string, User>">
import { formatName } from "./names";

// Opens the profile.
function open(event: Event) {
  navigate(event);
}
</script>

<style scoped>
.card { color: red; }
</style>
