package dev.nlsql.catalog.internal.search;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Everyday English words and abbreviations that stand for one another in schemas, for when the catalog has no synonyms. */
final class Thesaurus {
    private static final String GROUPS = """
            customer client buyer shopper cust, employee staff worker personnel emp, supplier vendor, seller merchant vendor,
            store shop outlet, company firm enterprise corporation, organization organisation org, manufacturer maker,
            product item goods merchandise sku, purchase buy bought, sale sold sell revenue, invoice bill, payment paid pay,
            salary wage earn, price cost expensive cheap cheapest, shipment delivery, stock inventory, transaction txn tx,
            account acct, amount amt, quantity qty, department dept, manager mgr boss supervisor, job occupation profession,
            country nation, city town, state province, location place, address addr, zip postcode postal, phone telephone tel mobile,
            person population inhabitant resident, gender sex male female, age old older oldest young younger youngest,
            birth born dob birthday, weight heavy heavier heaviest lighter, height tall taller tallest,
            language speak spoken lang, category type kind, description desc, message msg, reservation booking,
            student pupil, teacher instructor professor faculty taught teach, course class, university college,
            doctor physician, medicine medication drug, author writer wrote written, paper publication article,
            film movie, song track, car vehicle automobile, aircraft plane airplane, ship boat vessel,
            game match, winner win won, loser lose lost, photo picture image""";

    private static final Map<String, Set<String>> SYNONYMS = new HashMap<>();

    static {
        for (String group : GROUPS.split(",", -1)) {
            List<String> stems = SearchQuery.STEMMER.stems(group);
            stems.forEach(stem -> SYNONYMS.computeIfAbsent(stem, absent -> new LinkedHashSet<>())
                    .addAll(stems));
        }
    }

    private Thesaurus() {}

    /** Returns the stems that may mean the same as this one. */
    static Set<String> synonymsOf(String stem) {
        return SYNONYMS.getOrDefault(stem, Set.of());
    }
}
